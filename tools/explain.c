/* SPDX-License-Identifier: GPL-3.0-or-later */
/* `explain` lists the checks, or describes one and shows a function that fails it. */
#include <stdio.h>

#include "core/findings/reasons.h"
#include "tools/examples.h"
#include "tools/session.h"

static bool in_group(const mir_check *check, const char *group)
{
    return !group || strcmp(check->group, group) == 0;
}

/* Lists one group, or all if it is null. Returns whether it listed anything. */
static bool list_checks(const char *group)
{
    const char *heading = NULL;
    for (const mir_check *check = mir_checks; check < mir_checks + MIR_CHECK_COUNT; check++) {
        if (!in_group(check, group))
            continue;
        if (!heading || !in_group(check, heading))
            printf("%s%s:\n", heading ? "\n" : "", check->group);
        heading = check->group;
        printf("  %-19s %s%s\n", mir_check_name(check->id), check->meaning,
               check->on_by_default ? "" : " (Off by default.)");
    }
    return heading != NULL;
}

static const char *example_for(const char *id, const char *suffix)
{
    size_t length = strlen(id);
    for (const example *each = examples; each->file; each++)
        if (strncmp(each->file, id, length) == 0 && strcmp(each->file + length, suffix) == 0)
            return each->text;
    return NULL;
}

static void show_example(const mir_check *check)
{
    const char *id = mir_check_name(check->id);
    const char *single = example_for(id, ".mir");
    const char *before = example_for(id, ".before.mir");
    const char *after = example_for(id, ".after.mir");
    if (!single && !(before && after))
        return;
    printf("\nA failing example:\n\n$ mirverify %s ", single ? "check" : "compare");
    if (check->id == MIR_CHECK_LOST_LOCATION)
        fputs("--lost-location=all ", stdout);
    else if (!check->on_by_default)
        printf("--enable=%s ", id);
    if (single)
        printf("example.mir\n\n; example.mir\n%s", single);
    else
        printf("before.mir after.mir\n\n; before.mir\n%s\n; after.mir\n%s", before, after);
}

static void describe(const mir_check *check)
{
    printf("%s: %s\n\nGroup: %s\nDefault: %s\n", mir_check_name(check->id), check->meaning,
           check->group, check->on_by_default ? "on" : "off");
    if (check->needs) {
        fputs("Needs:", stdout);
        for (unsigned i = 0; i < MIR_PROPERTY_COUNT; i++)
            if (check->needs >> i & 1)
                printf(" %s", mir_property_name(i));
        putchar('\n');
    }
    show_example(check);
}

static void list_reasons(void)
{
    puts("reasons for which a function is skipped or a pass run undecided:");
    for (const mir_reason *reason = mir_reasons; reason < mir_reasons + MIR_REASON_COUNT; reason++)
        printf("  %-19s %s\n", reason->id, reason->text);
}

int explain_command(int argc, char **argv)
{
    static const char prefix[] = "mirverify:";
    if (argc > 2)
        return usage_error("this command takes one check");
    const char *name = argc == 2 ? argv[1] : NULL;
    /* An ID may be pasted as a warning spells it. */
    if (name && strncmp(name, prefix, strlen(prefix)) == 0)
        name += strlen(prefix);
    mir_check_id id = name ? mir_check_named(name, strlen(name)) : MIR_CHECK_COUNT;
    const mir_reason *reason = name ? mir_find_reason(name) : NULL;
    if (id != MIR_CHECK_COUNT) {
        describe(&mir_checks[id]);
    } else if (reason) {
        printf("%s: %s\n\n%s\n", reason->id, reason->text, reason->explanation);
    } else if (name && strcmp(name, "reasons") == 0) {
        list_reasons();
    } else if (!list_checks(name)) {
        complain_of_check(name, name ? strlen(name) : 0);
        return STATUS_BAD_INPUT;
    }
    return STATUS_CLEAN;
}
