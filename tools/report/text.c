/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The report for a terminal or a mail. Long lists are cut short; the JSON has them whole. */
#include <inttypes.h>
#include <stdio.h>

#include "tools/report/report.h"

enum { PLACES_SHOWN = 10, ROWS_SHOWN = 20 };

static void print_field(mir_arena *arena, const char *label, const char *text)
{
    if (text)
        printf("  %-12s%s\n", label, printable(arena, text));
}

static void print_places(mir_arena *arena, const cJSON *places)
{
    const cJSON *row = places->child;
    for (int i = 0; row && i < PLACES_SHOWN; i++, row = row->next)
        print_field(arena, i ? "" : "places:",
                    mir_format(arena, "%s in '%s' (%s), ID %s", text_of(row, "position", "?"),
                               text_of(row, "function", "?"),
                               first_names(arena, member(row, "packages")),
                               text_of(row, "id", "?")));
    if (row)
        print_field(arena, "",
                    mir_format(arena, "and %d more", cJSON_GetArraySize(places) - PLACES_SHOWN));
}

static void print_bug(mir_arena *arena, const cJSON *found)
{
    const cJSON *example = member(found, "example");
    const char *status = text_of(found, "status", NULL);
    printf("\n%s%sbug %s: %s [mirverify:%s]\n", status ? status : "", status ? " " : "",
           text_of(found, "id", "?"), printable(arena, text_of(found, "message", "?")),
           printable(arena, text_of(found, "check", "?")));
    print_field(arena, "seen:", spread_line(arena, found));
    print_field(arena, "compilers:", first_names(arena, member(found, "compilers")));
    print_places(arena, member(found, "places"));
    const cJSON *note = NULL;
    cJSON_ArrayForEach(note, member(example, "notes"))
    {
        print_field(arena, "note:", cJSON_GetStringValue(note));
    }
    print_field(arena, "insn:", text_of(example, "rtl", NULL));
    print_field(arena, "source:", text_of(found, "reproducer", NULL));
    print_field(arena, "no source:", text_of(example, "no-reproducer", NULL));
    print_field(arena, "old IR:", text_of(found, "before-mir", NULL));
    print_field(arena, "new IR:", text_of(found, "after-mir", NULL));
}

static void print_table(mir_arena *arena, const char *title, const cJSON *counts)
{
    const cJSON *row = counts->child;
    if (row)
        printf("\n%s:\n", title);
    for (int i = 0; row && i < ROWS_SHOWN; i++, row = row->next)
        printf("%10" PRIu64 "  %s\n", number_in(row), printable(arena, row->string));
    if (row)
        printf("%10s  and %d more\n", "", cJSON_GetArraySize(counts) - ROWS_SHOWN);
}

void print_text_report(mir_arena *arena, const cJSON *report)
{
    printf("%s\n%s\n", verdict_line(arena, report), coverage_line(arena, report));
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, member(report, "bugs"))
    {
        print_bug(arena, item);
    }
    cJSON_ArrayForEach(item, member(report, "gone"))
    {
        print_bug(arena, item);
    }
    for (const report_table *table = report_tables; table->key; table++)
        print_table(arena, table->title, member(member(report, "coverage"), table->key));
    const cJSON *unused = member(report, "unused-suppressions");
    if (unused->child)
        printf("\nUnused suppressions:\n");
    cJSON_ArrayForEach(item, unused)
    {
        printf("  line %" PRIu64 ": %s\n", count_of(item, "line"), text_of(item, "entry", "?"));
    }
}
