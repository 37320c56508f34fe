/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A report is one JSON document, which docs/logs.md describes. The text and the HTML page are
   drawn from it, so the three cannot disagree. */
#ifndef MIR_TOOLS_REPORT_REPORT_H
#define MIR_TOOLS_REPORT_REPORT_H

#include "tools/report/summary.h"

/* `baseline` may be null. */
cJSON *make_report(const summary *sum, const summary *baseline);

void print_text_report(mir_arena *arena, const cJSON *report);
void print_html_report(mir_arena *arena, const cJSON *report);

/* The wording that both share. */

typedef struct report_table {
    const char *key, *title;
} report_table;

/* The members of "coverage" that count by name. It ends with a null key. */
extern const report_table report_tables[];

/* "1 bug", "2 bugs". */
const char *counted(mir_arena *arena, uint64_t count, const char *noun);
/* What was found, and whether that can be trusted. */
const char *verdict_line(mir_arena *arena, const cJSON *report);
const char *coverage_line(mir_arena *arena, const cJSON *report);
/* How often and where a bug struck. */
const char *spread_line(mir_arena *arena, const cJSON *found);
/* The first few names of an object's members. */
const char *first_names(mir_arena *arena, const cJSON *counts);
/* With control characters spelled \xNN. */
const char *printable(mir_arena *arena, const char *text);

static inline const cJSON *member(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static inline uint64_t number_in(const cJSON *item)
{
    return cJSON_IsNumber(item) ? (uint64_t)item->valuedouble : 0;
}

#endif
