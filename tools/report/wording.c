/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The sentences that the text, the HTML page and the last line of `run` share. */
#include <inttypes.h>
#include <stdio.h>

#include "plugin/log/format.h"
#include "tools/report/report.h"

const report_table report_tables[] = {
    {"compilers", "Compiles, by compiler"},
    {"unchecked-compilers", "Compiles that were not checked"},
    {"unfinished-compiles", "Compiles that never finished (GCC crashed or was killed)"},
    {"skipped-because", "Functions skipped, by reason"},
    {"undecided-because", "Pass runs undecided, by reason"},
    {"lost-locations", "Source locations lost, by pass"},
    {NULL, NULL},
};

const char *counted(mir_arena *arena, uint64_t count, const char *noun)
{
    return mir_format(arena, "%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}

/* Nothing for a count of zero. */
static const char *aside(mir_arena *arena, const cJSON *object, const char *key, const char *words)
{
    uint64_t count = number_in(member(object, key));
    return count ? mir_format(arena, ", %" PRIu64 " %s", count, words) : "";
}

static const char *change_since_baseline(mir_arena *arena, const cJSON *report)
{
    if (!member(report, "gone"))
        return "";
    unsigned fresh = 0;
    const cJSON *found = NULL;
    cJSON_ArrayForEach(found, member(report, "bugs"))
    {
        fresh += strcmp(text_of(found, "status", ""), "new") == 0;
    }
    return mir_format(arena, "; %u new and %d gone since the baseline", fresh,
                      cJSON_GetArraySize(member(report, "gone")));
}

const char *verdict_line(mir_arena *arena, const cJSON *report)
{
    const cJSON *coverage = member(report, "coverage");
    const char *text = "no findings";
    uint64_t bugs = (uint64_t)cJSON_GetArraySize(member(report, "bugs"));
    if (bugs)
        text = mir_format(arena, "%s in %s", counted(arena, bugs, "bug"),
                          counted(arena, number_in(member(report, "findings")), "finding"));
    else if (strcmp(text_of(report, "verdict", ""), "nothing-checked") == 0)
        text = "nothing was checked";
    uint64_t damaged = number_in(member(coverage, "damaged-records"));
    const char *loss = "";
    if (damaged)
        loss = mir_format(arena, "; the logs are incomplete: %s",
                          counted(arena, damaged, "damaged record"));
    else if (number_in(member(coverage, "incomplete-logs")))
        loss = "; the logs are incomplete: records could not be written";
    return mir_format(arena, "%s%s%s%s", text, aside(arena, report, "suppressed", "suppressed"),
                      change_since_baseline(arena, report), loss);
}

const char *coverage_line(mir_arena *arena, const cJSON *report)
{
    const cJSON *coverage = member(report, "coverage");
    return mir_format(
        arena,
        "%s%s%s%s; %" PRIu64 " functions checked, %" PRIu64 " skipped; %" PRIu64
        " pass runs compared, %" PRIu64 " undecided",
        counted(arena, number_in(member(coverage, "compiles")), "compile"),
        aside(arena, coverage, "failed", "of them with errors"),
        aside(arena, coverage, "unfinished", "more unfinished"),
        aside(arena, coverage, "unchecked", "more unchecked"),
        number_in(member(coverage, "checked")), number_in(member(coverage, "skipped")),
        number_in(member(coverage, "compared")), number_in(member(coverage, "undecided")));
}

const char *spread_line(mir_arena *arena, const cJSON *found)
{
    const char *pattern = text_of(found, "pattern", NULL);
    return mir_format(
        arena, "%s at %s in %s, on %s%s%s%s",
        counted(arena, number_in(member(found, "findings")), "finding"),
        counted(arena, (uint64_t)cJSON_GetArraySize(member(found, "places")), "place"),
        counted(arena, (uint64_t)cJSON_GetArraySize(member(found, "packages")), "package"),
        text_of(found, "target", "?"), pattern ? ", insn pattern " : "", pattern ? pattern : "",
        cJSON_IsFalse(member(found, "rebuilt")) ? "; no package of those names was rebuilt" : "");
}

const char *first_names(mir_arena *arena, const cJSON *counts)
{
    enum { SHOWN = 5 };
    const char *names = "";
    const cJSON *item = counts ? counts->child : NULL;
    for (int i = 0; item && i < SHOWN; i++, item = item->next)
        names = mir_format(arena, "%s%s%s", names, i ? ", " : "", item->string);
    return item ? mir_format(arena, "%s and %d more", names, cJSON_GetArraySize(counts) - SHOWN)
                : names;
}

const char *printable(mir_arena *arena, const char *text)
{
    char *result = MIR_NEW(arena, char, strlen(text) * strlen("\\xNN") + 1);
    for (char *end = result; *text;) {
        const unsigned char *bytes = (const unsigned char *)text;
        size_t length = mir_character_length(text);
        bool control = bytes[0] < ' ' || bytes[0] == 0x7f || (bytes[0] == 0xc2 && bytes[1] < 0xa0);
        if (!length || control) {
            end += snprintf(end, sizeof "\\xNN", "\\x%02x", bytes[0]);
            text++;
        } else {
            end = mempcpy(end, text, length);
            text += length;
        }
    }
    return result;
}
