/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A report is one JSON document, which docs/logs.md describes. The other formats are drawn
   from it, so they cannot disagree. Its bugs and places may be too many to hold as JSON, so each is
   made when it is printed, in `json_arena`, and the printer releases it. */
#ifndef MIR_TOOLS_REPORT_REPORT_H
#define MIR_TOOLS_REPORT_REPORT_H

#include "tools/report/baseline.h"

typedef struct report_rules {
    bool fails_only_on_new;
} report_rules;

typedef enum bug_section {
    SECTION_BUGS,
    SECTION_GONE,
    SECTION_NOT_RECHECKED,
    SECTION_COUNT
} bug_section;

typedef struct report {
    const cJSON *head; /* The document without its lists of bugs. */
    MIR_LIST(const bug *) sections[SECTION_COUNT];
    bool has_baseline;
    int exit_status;
    const char *source_root; /* Absolute. SARIF gives paths from there. */
} report;

/* `old` may be null. */
report make_report(const summary *sum, const baseline *old, report_rules rules);

/* With its first places, at most `place_limit`. */
cJSON *make_bug(const report *whole, bug_section section, const bug *found, uint32_t place_limit);
cJSON *make_place(const place *where);

void print_text_report(const report *whole);
void print_html_report(const report *whole);
void print_json_report(const report *whole);
void print_sarif_report(const report *whole);

/* Prints a JSON object, which has at least one member, and leaves it open for more. */
void print_members(const cJSON *object);

/* The wording that the text, the page and the last line of `run` share. */

typedef struct report_table {
    const char *key, *title;
} report_table;

typedef struct gap_table {
    const char *key, *title, *count_key;
} gap_table;

/* Members of "coverage": those that count by name, the counts that each package has, and the lists
   of gaps. Each ends with a null key. */
extern const report_table report_tables[], package_columns[];
extern const gap_table gap_tables[];

/* What was found, and whether that can be trusted. */
const char *verdict_line(mir_arena *arena, const cJSON *head, bool with_gaps);
const char *coverage_line(mir_arena *arena, const cJSON *head);
/* How many pass runs are proved, and whether `prove` has work left. Null if the logs do not tell.
 */
const char *proof_line(mir_arena *arena, const cJSON *head);
/* A member of "incomplete", without the advice. */
const char *problem_line(mir_arena *arena, const cJSON *row);
const char *gap_line(mir_arena *arena, const cJSON *row);
/* With the ID that `explain` takes, if the text is that of a reason. */
const char *reason_line(mir_arena *arena, const char *text);
/* How often and where a bug struck. */
const char *spread_line(mir_arena *arena, const cJSON *found);
/* The flags that a bug's compiles share, as shell text. Null if they are not known. */
const char *flags_line(mir_arena *arena, const cJSON *found);
/* The first few names of an object's members. */
const char *first_names(mir_arena *arena, const cJSON *counts);

static inline cJSON *append_object(cJSON *array)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    return object;
}

static inline uint64_t number_in(const cJSON *item)
{
    return cJSON_IsNumber(item) ? (uint64_t)item->valuedouble : 0;
}

#endif
