/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The report as JSON, printed a bug and a place at a time. */
#include <stdio.h>

#include "tools/report/report.h"
#include "tools/system.h"

void print_members(const cJSON *object)
{
    char *text = cJSON_Print(object);
    if (!text)
        mir_arena_exhausted(&json_arena);
    char *brace = strrchr(text, '}');
    printf("%.*s", (int)(brace - text - 1), text);
}

static void print_bug(const report *whole, bug_section section, const bug *found)
{
    mir_arena_mark mark = mir_arena_here(&json_arena);
    print_members(make_bug(whole, section, found, 0));
    printf(",\n\t\"places\":\t[");
    for (uint32_t i = 0; i < found->place_count; i++) {
        mir_arena_release(&json_arena, mark);
        printf("%s\n\t\t%s", i ? "," : "", cJSON_PrintUnformatted(make_place(found->places[i])));
    }
    mir_arena_release(&json_arena, mark);
    printf("]\n}");
}

void print_json_report(const report *whole)
{
    static const char *const keys[SECTION_COUNT] = {"bugs", "gone", "not-rechecked"};
    print_members(whole->head);
    for (int section = 0; section < (whole->has_baseline ? SECTION_COUNT : 1); section++) {
        printf(",\n\t\"%s\":\t[", keys[section]);
        for (unsigned i = 0; i < whole->sections[section].count; i++) {
            printf("%s", i ? ", " : "");
            print_bug(whole, (bug_section)section, whole->sections[section].items[i]);
        }
        printf("]");
    }
    printf("\n}\n");
}
