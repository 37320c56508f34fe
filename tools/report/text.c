/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The report for a terminal or a mail. Long lists are cut short; the JSON has them whole. */
#include <inttypes.h>
#include <stdio.h>

#include "tools/report/report.h"
#include "tools/system.h"

enum { PLACES_SHOWN = 10, ROWS_SHOWN = 20 };

static void print_field(mir_arena *arena, const char *label, const char *text)
{
    if (text)
        printf("  %-12s%s\n", label, printable(arena, text));
}

static void print_rest(uint64_t count, uint64_t shown)
{
    if (count > shown)
        printf("  and %" PRIu64 " more\n", count - shown);
}

static void print_problems(mir_arena *arena, const cJSON *problems)
{
    const cJSON *row = problems->child;
    if (row)
        printf("\nIncomplete:\n");
    for (int i = 0; row && i < ROWS_SHOWN; i++, row = row->next) {
        const char *advice = text_of(row, "advice", "");
        printf("  %s\n", printable(arena, problem_line(arena, row)));
        if (i + 1 == ROWS_SHOWN || strcmp(advice, text_of(row->next, "advice", "")) != 0)
            printf("    What to do: %s.\n", printable(arena, advice));
    }
    print_rest((uint64_t)cJSON_GetArraySize(problems), ROWS_SHOWN);
}

static void print_places(mir_arena *arena, const cJSON *found)
{
    const cJSON *places = member(found, "places");
    for (const cJSON *row = places->child; row; row = row->next)
        print_field(arena, row == places->child ? "places:" : "",
                    mir_format(arena, "%s in '%s' (%s), ID %s", text_of(row, "position", "?"),
                               text_of(row, "function", "?"),
                               first_names(arena, member(row, "packages")),
                               text_of(row, "id", "?")));
    uint64_t count = number_in(member(found, "place-count"));
    if (count > PLACES_SHOWN)
        print_field(arena, "", mir_format(arena, "and %" PRIu64 " more", count - PLACES_SHOWN));
}

static void print_bug(mir_arena *arena, const cJSON *found)
{
    const cJSON *example = member(found, "example");
    const char *status = text_of(found, "status", NULL);
    printf("\n%s%sbug %s: %s [mirverify:%s]\n", status ? status : "", status ? " " : "",
           text_of(found, "id", "?"), printable(arena, text_of(found, "message", "?")),
           printable(arena, text_of(found, "check", "?")));
    print_field(arena, "seen:", spread_line(arena, found));
    print_field(arena, "origin:", text_of(found, "origin", NULL));
    print_field(arena, "compilers:", first_names(arena, member(found, "compilers")));
    print_field(arena, "flags:", flags_line(arena, found));
    print_places(arena, found);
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

static void print_packages(mir_arena *arena, const cJSON *packages)
{
    if (!packages->child)
        return;
    printf("\nCoverage, by package:\n");
    for (const report_table *column = package_columns; column->key; column++)
        printf("%11s", column->key);
    printf("  package\n");
    for (const cJSON *row = packages->child; row; row = row->next) {
        for (const report_table *column = package_columns; column->key; column++)
            printf("%11" PRIu64, number_in(member(row, column->key)));
        printf("  %s\n", printable(arena, row->string));
    }
}

static void print_table(mir_arena *arena, const char *title, const cJSON *counts)
{
    const cJSON *row = counts->child;
    if (row)
        printf("\n%s:\n", title);
    for (int i = 0; row && i < ROWS_SHOWN; i++, row = row->next)
        printf("%10" PRIu64 "  %s\n", number_in(row),
               printable(arena, reason_line(arena, row->string)));
    print_rest((uint64_t)cJSON_GetArraySize(counts), ROWS_SHOWN);
}

static void print_gaps(mir_arena *arena, const gap_table *table, const cJSON *counts)
{
    const cJSON *row = member(counts, table->key)->child;
    if (!row)
        return;
    printf("\n%s:\n", table->title);
    uint64_t shown = 0;
    for (; row && shown < ROWS_SHOWN; shown++, row = row->next)
        printf("  %s\n", printable(arena, gap_line(arena, row)));
    print_rest(number_in(member(counts, table->count_key)), shown);
}

void print_text_report(const report *whole)
{
    mir_arena *arena = &json_arena;
    const cJSON *head = whole->head;
    const cJSON *counts = member(head, "coverage");
    printf("%s\n%s\n", verdict_line(arena, head, true), coverage_line(arena, head));
    if (proof_line(arena, head))
        puts(proof_line(arena, head));
    print_problems(arena, member(head, "incomplete"));
    for (int section = 0; section < SECTION_COUNT; section++) {
        for (unsigned i = 0; i < whole->sections[section].count; i++) {
            mir_arena_mark mark = mir_arena_here(arena);
            print_bug(arena, make_bug(whole, (bug_section)section,
                                      whole->sections[section].items[i], PLACES_SHOWN));
            mir_arena_release(arena, mark);
        }
    }
    for (const report_table *table = report_tables; table->key; table++)
        print_table(arena, table->title, member(counts, table->key));
    for (const gap_table *table = gap_tables; table->key; table++)
        print_gaps(arena, table, counts);
    const cJSON *unused = member(head, "unused-suppressions");
    if (unused->child)
        printf("\nUnused suppressions:\n");
    for (const cJSON *row = unused->child; row; row = row->next)
        printf("  line %" PRIu64 ": %s\n", count_of(row, "line"), text_of(row, "entry", "?"));
    print_packages(arena, member(counts, "by-package"));
}
