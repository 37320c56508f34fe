/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Makes the document from the summaries. */
#include <stdlib.h>

#include "core/findings/reasons.h"
#include "tools/command.h"
#include "tools/report/report.h"
#include "tools/system.h"

enum { REPORT_VERSION = 1 };

static void add_count(cJSON *object, const char *key, uint64_t count)
{
    cJSON_AddNumberToObject(object, key, (double)count);
}

static void add_text(cJSON *object, const char *key, const char *text)
{
    if (text)
        cJSON_AddStringToObject(object, key, text);
}

static void add_tally(cJSON *object, const char *key, const tally *counts)
{
    cJSON *rows = cJSON_AddObjectToObject(object, key);
    for (unsigned i = 0; i < counts->rows.count; i++)
        add_count(rows, counts->rows.items[i].name, counts->rows.items[i].count);
}

static void add_example(cJSON *object, const place *where)
{
    static const char *const shown[] = {"check", "pass", "target", "pattern", "origin", "message"};
    static const char *const files[] = {"reproducer", "before-mir", "after-mir"};
    mir_arena *arena = &json_arena;
    cJSON *finding = read_record_again(where->example);
    for (size_t i = 0; i < sizeof shown / sizeof *shown; i++)
        add_text(object, shown[i], text_of(finding, shown[i], NULL));
    const char *folder = folder_of(arena, where->example.path);
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        const char *name = evidence_name(finding, files[i]);
        if (name)
            add_text(object, files[i], printable(arena, mir_format(arena, "%s/%s", folder, name)));
    }
    cJSON_AddItemToObject(object, "example", finding);
}

cJSON *make_place(const place *where)
{
    mir_arena *arena = &json_arena;
    cJSON *row = cJSON_CreateObject();
    add_text(row, "id", mir_id_text(arena, where->id));
    add_text(row, "position",
             mir_format(arena, "%s:%u:%u", where->file, where->line, where->column));
    add_text(row, "function", where->function);
    add_count(row, "findings", where->findings);
    tally packages = {0};
    tally_places(arena, (place *const *)&where, 1, &packages, NULL);
    sort_tally(&packages);
    add_tally(row, "packages", &packages);
    return row;
}

static const char *status_name(bug_section section, const bug *found)
{
    if (section != SECTION_BUGS)
        return section == SECTION_GONE ? "gone" : "not-rechecked";
    return status_of_new_bug(found) == BUG_NEW ? "new" : "known";
}

cJSON *make_bug(const report *whole, bug_section section, const bug *found, uint32_t place_limit)
{
    cJSON *object = cJSON_CreateObject();
    add_text(object, "id", mir_id_text(&json_arena, found->id));
    add_text(object, "status", whole->has_baseline ? status_name(section, found) : NULL);
    add_count(object, "findings", found->findings);
    add_count(object, "place-count", found->place_count);
    tally packages = {0};
    tally compilers = {0};
    tally_places(&json_arena, found->places, found->place_count, &packages, &compilers);
    sort_tally(&packages);
    sort_tally(&compilers);
    add_tally(object, "packages", &packages);
    add_tally(object, "compilers", &compilers);
    if (found->flags)
        cJSON_AddItemToObject(
            object, "flags",
            cJSON_CreateStringArray(found->flags->items, (int)found->flags->count));
    add_example(object, found->places[0]);
    cJSON *places = place_limit ? cJSON_AddArrayToObject(object, "places") : NULL;
    for (uint32_t i = 0; i < found->place_count && i < place_limit; i++)
        cJSON_AddItemToArray(places, make_place(found->places[i]));
    return object;
}

static void add_counters(cJSON *object, const coverage *counts)
{
    for (int i = 0; i < COUNTER_COUNT; i++)
        add_count(object, counter_keys[i], counts->of[i]);
}

static void add_gaps(cJSON *object, const char *key, const gap_list *gaps)
{
    cJSON *rows = cJSON_AddArrayToObject(object, key);
    for (unsigned i = 0; i < gaps->count; i++) {
        const gap *each = &gaps->items[i];
        const mir_reason *known = each->reason ? mir_find_reason(each->reason) : NULL;
        cJSON *row = append_object(rows);
        add_text(row, "package", each->package);
        add_text(row, "source", each->source);
        add_text(row, "function", each->function);
        add_text(row, "pass", each->pass);
        add_text(row, "reason", each->reason);
        add_text(row, "reason-id", known ? known->id : NULL);
    }
}

static uint64_t count_problems(const summary *sum, problem_kind kind)
{
    uint64_t count = 0;
    for (unsigned i = 0; i < sum->ledger.problems.count; i++)
        count +=
            sum->ledger.problems.items[i].kind == kind ? sum->ledger.problems.items[i].count : 0;
    return count;
}

static void add_coverage(cJSON *head, const summary *sum)
{
    cJSON *object = cJSON_AddObjectToObject(head, "coverage");
    add_count(object, "packages", sum->packages.count);
    add_counters(object, &sum->total);
    add_count(object, "damaged-records",
              count_problems(sum, PROBLEM_DAMAGED) + count_problems(sum, PROBLEM_UNREADABLE));
    add_count(object, "incomplete-logs", count_problems(sum, PROBLEM_LOSS_MARK));
    add_tally(object, "narrowed", &sum->narrowed);
    add_tally(object, "compilers", &sum->compilers);
    add_tally(object, "unchecked-compilers", &sum->unchecked);
    add_tally(object, "unfinished-compiles", &sum->unfinished);
    add_tally(object, "skipped-because", &sum->skipped);
    add_tally(object, "undecided-because", &sum->undecided);
    add_tally(object, "lost-locations", &sum->lost_locations);
    add_gaps(object, "skipped-functions", &sum->skipped_functions);
    add_gaps(object, "undecided-runs", &sum->undecided_runs);
    cJSON *packages = cJSON_AddObjectToObject(object, "by-package");
    uint64_t without_functions = 0;
    for (unsigned i = 0; i < sum->packages.count; i++) {
        const package *each = sum->packages.items[i];
        add_counters(cJSON_AddObjectToObject(packages, each->name), &each->counts);
        without_functions += has_no_function(each);
    }
    add_count(object, "packages-without-functions", without_functions);
}

static int compare_texts(const char *first, const char *second)
{
    return strcmp(first ? first : "", second ? second : "");
}

static int by_kind_and_package(const void *left, const void *right)
{
    const problem *first = left;
    const problem *second = right;
    int order = (int)first->kind - (int)second->kind;
    order = order ? order : compare_texts(first->package, second->package);
    return order ? order : compare_texts(first->detail, second->detail);
}

static void add_problems(cJSON *head, const summary *sum)
{
    unsigned count = sum->ledger.problems.count;
    problem *sorted = MIR_COPY(sum->arena, problem, sum->ledger.problems.items, count);
    if (count)
        qsort(sorted, count, sizeof *sorted, by_kind_and_package);
    cJSON *rows = cJSON_AddArrayToObject(head, "incomplete");
    for (unsigned i = 0; i < count; i++) {
        const problem *each = &sorted[i];
        cJSON *row = append_object(rows);
        add_text(row, "problem", problem_texts[each->kind].id);
        add_count(row, "count", each->count);
        add_text(row, "package", each->package);
        add_text(row, "detail", each->detail ? printable(sum->arena, each->detail) : NULL);
        add_text(row, "advice", each->advice ? each->advice : problem_texts[each->kind].advice);
    }
}

static void add_unused_suppressions(cJSON *head, const summary *sum)
{
    cJSON *unused = cJSON_AddArrayToObject(head, "unused-suppressions");
    for (unsigned i = 0; i < sum->suppressions.count; i++) {
        const mir_suppression *entry = &sum->suppressions.items[i];
        if (entry->uses)
            continue;
        cJSON *row = append_object(unused);
        add_count(row, "line", entry->line);
        add_text(row, "entry", printable(sum->arena, entry->text));
    }
}

/* Returns the number of new bugs. With no baseline, all are. */
static uint64_t fill_sections(report *whole, const summary *sum, const baseline *old)
{
    uint64_t new_bugs = 0;
    for (unsigned i = 0; i < sum->bugs.list.count; i++) {
        *MIR_PUSH(sum->arena, &whole->sections[SECTION_BUGS]) = &sum->bugs.list.items[i];
        new_bugs += status_of_new_bug(&sum->bugs.list.items[i]) == BUG_NEW;
    }
    for (unsigned i = 0; old && i < old->logs.bugs.list.count; i++) {
        const bug *each = &old->logs.bugs.list.items[i];
        bug_status status = status_of_old_bug(old, each);
        bug_section section = status == BUG_GONE ? SECTION_GONE : SECTION_NOT_RECHECKED;
        if (status != BUG_KNOWN)
            *MIR_PUSH(sum->arena, &whole->sections[section]) = each;
    }
    return new_bugs;
}

typedef struct verdict {
    const char *name;
    int exit_status;
} verdict;

static verdict judge(const summary *sum, uint64_t failing_bugs)
{
    if (failing_bugs)
        return (verdict){"findings", STATUS_FINDINGS};
    if (!sum->total.of[COUNT_CHECKED] && !sum->total.of[COUNT_FINDINGS] && !sum->suppressed)
        return (verdict){"nothing-checked", STATUS_BAD_INPUT};
    if (sum->ledger.problems.count)
        return (verdict){"incomplete", STATUS_BAD_INPUT};
    return (verdict){sum->bugs.list.count ? "known-findings" : "clean", STATUS_CLEAN};
}

report make_report(const summary *sum, const baseline *old, report_rules rules)
{
    cJSON *head = cJSON_CreateObject();
    report whole = {.head = head, .has_baseline = old != NULL};
    uint64_t new_bugs = fill_sections(&whole, sum, old);
    verdict result = judge(sum, rules.fails_only_on_new ? new_bugs : sum->bugs.list.count);
    whole.exit_status = result.exit_status;
    add_count(head, "mirverify-report", REPORT_VERSION);
    add_text(head, "verdict", result.name);
    add_count(head, "bug-count", sum->bugs.list.count);
    add_count(head, "findings", sum->total.of[COUNT_FINDINGS]);
    add_count(head, "suppressed", sum->suppressed);
    if (old) {
        cJSON *change = cJSON_AddObjectToObject(head, "since-baseline");
        add_count(change, "new", new_bugs);
        add_count(change, "gone", whole.sections[SECTION_GONE].count);
        add_count(change, "not-rechecked", whole.sections[SECTION_NOT_RECHECKED].count);
    }
    add_problems(head, sum);
    add_coverage(head, sum);
    add_unused_suppressions(head, sum);
    return whole;
}
