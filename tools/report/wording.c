/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The sentences that the text, the HTML page and the last line of `run` share. */
#include <inttypes.h>

#include "core/findings/reasons.h"
#include "tools/report/report.h"
#include "tools/system.h"

const report_table report_tables[] = {
    {"compilers", "Compiles, by compiler"},
    {"narrowed", "Compiles with narrowed settings"},
    {"unchecked-compilers", "Compiles that were not checked"},
    {"unfinished-compiles", "Compiles that never finished (GCC crashed or was killed)"},
    {"skipped-because", "Functions skipped, by reason"},
    {"undecided-because", "Pass runs undecided, by reason"},
    {"lost-locations", "Source locations lost, by pass"},
    {NULL, NULL},
};

const gap_table gap_tables[] = {
    {"skipped-functions", "Skipped functions", "skipped"},
    {"undecided-runs", "Undecided pass runs", "undecided"},
    {NULL, NULL, NULL},
};

const report_table package_columns[] = {
    {"compiles", "Compiles"},     {"unchecked", "Unchecked"},
    {"unfinished", "Unfinished"}, {"checked", "Functions checked"},
    {"skipped", "Skipped"},       {"compared", "Pass runs compared"},
    {"undecided", "Undecided"},   {"tested", "Only tested"},
    {"findings", "Findings"},     {NULL, NULL},
};

static const char *counted(mir_arena *arena, uint64_t count, const char *noun)
{
    return mir_format(arena, "%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}

static uint64_t number_of(const cJSON *object, const char *key)
{
    return number_in(member(object, key));
}

/* Nothing for a count of zero. */
static const char *aside(mir_arena *arena, const cJSON *object, const char *key, const char *words)
{
    uint64_t count = number_of(object, key);
    return count ? mir_format(arena, ", %" PRIu64 " %s", count, words) : "";
}

/* Joins two parts, either of which may be empty. */
static const char *join(mir_arena *arena, const char *first, const char *separator,
                        const char *second)
{
    return mir_format(arena, "%s%s%s", first, *first && *second ? separator : "", second);
}

static const char *counted_problem(mir_arena *arena, const char *id, uint64_t count)
{
    const problem_text *text = problem_texts;
    while (strcmp(text->id, id) != 0)
        text++;
    return mir_format(arena, "%" PRIu64 " %s", count, count == 1 ? text->one : text->several);
}

/* The problems are sorted by kind. */
static const char *incompleteness(mir_arena *arena, const cJSON *head)
{
    const char *kinds = "";
    uint64_t count = 0;
    for (const cJSON *row = member(head, "incomplete")->child; row; row = row->next) {
        const char *id = text_of(row, "problem", "");
        count += number_of(row, "count");
        if (strcmp(id, text_of(row->next, "problem", "")) != 0) {
            kinds = join(arena, kinds, ", ", counted_problem(arena, id, count));
            count = 0;
        }
    }
    return *kinds ? mir_format(arena, "the logs are incomplete: %s", kinds) : "";
}

static const char *findings_so_far(mir_arena *arena, const cJSON *head)
{
    const char *verdict = text_of(head, "verdict", "");
    const char *text = "no findings";
    if (number_of(head, "bug-count"))
        text = mir_format(arena, "%s in %s", counted(arena, number_of(head, "bug-count"), "bug"),
                          counted(arena, number_of(head, "findings"), "finding"));
    else if (strcmp(verdict, "nothing-checked") == 0)
        text = "nothing was checked";
    else if (strcmp(verdict, "incomplete") == 0)
        text = "no verdict";
    text = join(arena, text, "", aside(arena, head, "suppressed", "suppressed"));
    const cJSON *change = member(head, "since-baseline");
    if (!change)
        return text;
    return mir_format(arena, "%s; %" PRIu64 " new and %" PRIu64 " gone since the baseline%s", text,
                      number_of(change, "new"), number_of(change, "gone"),
                      aside(arena, change, "not-rechecked", "not checked again"));
}

static const char *gaps_in(mir_arena *arena, const cJSON *counts)
{
    static const char *const kinds[][3] = {
        {"skipped", "function", "skipped"},
        {"undecided", "pass run", "undecided"},
        {"tested", "pass run", "only tested"},
        {"packages-without-functions", "package", "with no function"}};
    const char *text = "";
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        uint64_t count = number_of(counts, kinds[i][0]);
        if (count)
            text = join(arena, text, ", ",
                        join(arena, counted(arena, count, kinds[i][1]), " ", kinds[i][2]));
    }
    return text;
}

const char *verdict_line(mir_arena *arena, const cJSON *head, bool with_gaps)
{
    const cJSON *counts = member(head, "coverage");
    const char *text = join(arena, findings_so_far(arena, head), "; ", incompleteness(arena, head));
    if (member(counts, "narrowed")->child)
        text = mir_format(arena, "%s; narrowed by %s", text,
                          printable(arena, first_names(arena, member(counts, "narrowed"))));
    return with_gaps ? join(arena, text, "; ", gaps_in(arena, counts)) : text;
}

const char *coverage_line(mir_arena *arena, const cJSON *head)
{
    const cJSON *counts = member(head, "coverage");
    return mir_format(arena,
                      "%s%s%s%s; %" PRIu64 " functions checked, %" PRIu64 " skipped; %" PRIu64
                      " pass runs compared, %" PRIu64 " undecided, %" PRIu64 " only tested",
                      counted(arena, number_of(counts, "compiles"), "compile"),
                      aside(arena, counts, "failed", "of them with errors"),
                      aside(arena, counts, "unfinished", "more unfinished"),
                      aside(arena, counts, "unchecked", "more unchecked"),
                      number_of(counts, "checked"), number_of(counts, "skipped"),
                      number_of(counts, "compared"), number_of(counts, "undecided"),
                      number_of(counts, "tested"));
}

const char *proof_line(mir_arena *arena, const cJSON *head)
{
    const cJSON *counts = member(head, "coverage");
    uint64_t proved = number_of(counts, "proved");
    uint64_t compared = number_of(counts, "compared");
    uint64_t left = number_of(counts, "left-to-prove");
    if (!compared || (!proved && !left))
        return NULL;
    uint64_t hundredths = proved * 10000 / compared;
    const char *text =
        mir_format(arena, "%s proved (%" PRIu64 ".%02" PRIu64 "%%)",
                   counted(arena, proved, "pass run"), hundredths / 100, hundredths % 100);
    return left ? mir_format(arena, "%s; 'mirverify prove' has %s left to try", text,
                             counted(arena, left, "pass run"))
                : text;
}

const char *problem_line(mir_arena *arena, const cJSON *row)
{
    const char *text = counted_problem(arena, text_of(row, "problem", ""), number_of(row, "count"));
    return join(arena, join(arena, text_of(row, "package", ""), ": ", text), ": ",
                text_of(row, "detail", ""));
}

const char *reason_line(mir_arena *arena, const char *text)
{
    const mir_reason *known = mir_find_reason(text);
    return known && strcmp(known->text, text) == 0 ? mir_format(arena, "%s [%s]", text, known->id)
                                                   : text;
}

const char *gap_line(mir_arena *arena, const cJSON *row)
{
    const char *pass = text_of(row, "pass", NULL);
    return mir_format(arena, "%s: %s: '%s'%s: %s", text_of(row, "package", "?"),
                      text_of(row, "source", "?"), text_of(row, "function", "?"),
                      pass ? mir_format(arena, " at pass '%s'", pass) : "",
                      reason_line(arena, text_of(row, "reason", "?")));
}

const char *spread_line(mir_arena *arena, const cJSON *found)
{
    const char *pattern = text_of(found, "pattern", NULL);
    bool is_open = strcmp(text_of(found, "status", ""), "not-rechecked") == 0;
    return mir_format(
        arena, "%s at %s in %s, on %s%s%s%s",
        counted(arena, number_of(found, "findings"), "finding"),
        counted(arena, number_of(found, "place-count"), "place"),
        counted(arena, (uint64_t)cJSON_GetArraySize(member(found, "packages")), "package"),
        text_of(found, "target", "?"), pattern ? ", insn pattern " : "", pattern ? pattern : "",
        is_open ? "; a function that had it was not checked again" : "");
}

const char *flags_line(mir_arena *arena, const cJSON *found)
{
    const cJSON *flags = member(found, "flags");
    if (!flags)
        return NULL;
    const char *text = "";
    for (const cJSON *flag = flags->child; flag; flag = flag->next)
        text = join(arena, text, " ", quoted(arena, flag->valuestring));
    return *text ? text : "none in common";
}

const char *first_names(mir_arena *arena, const cJSON *counts)
{
    enum { SHOWN = 5 };
    const char *names = "";
    const cJSON *item = counts ? counts->child : NULL;
    for (int i = 0; item && i < SHOWN; i++, item = item->next)
        names = join(arena, names, ", ", item->string);
    return item ? mir_format(arena, "%s and %d more", names, cJSON_GetArraySize(counts) - SHOWN)
                : names;
}
