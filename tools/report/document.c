/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Makes the document from the summaries. */
#include "tools/report/report.h"

enum { REPORT_VERSION = 1 };

static void add_count(cJSON *object, const char *key, uint64_t count)
{
    cJSON_AddNumberToObject(object, key, (double)count);
}

static void add_tally(cJSON *object, const char *key, const tally *counts)
{
    cJSON *rows = cJSON_AddObjectToObject(object, key);
    for (unsigned i = 0; i < counts->rows.count; i++)
        add_count(rows, counts->rows.items[i].name, counts->rows.items[i].count);
}

static cJSON *append_object(cJSON *array)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    return object;
}

static void add_example(mir_arena *arena, cJSON *object, const place *where)
{
    static const char *const shown[] = {"check", "pass", "target", "pattern", "message"};
    static const char *const files[] = {"reproducer", "before-mir", "after-mir"};
    cJSON *finding = read_record_again(where->example);
    for (size_t i = 0; i < sizeof shown / sizeof *shown; i++)
        if (text_of(finding, shown[i], NULL))
            cJSON_AddStringToObject(object, shown[i], text_of(finding, shown[i], NULL));
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        const char *path = evidence_path(arena, where, finding, files[i]);
        if (path)
            cJSON_AddStringToObject(object, files[i], printable(arena, path));
    }
    cJSON_AddItemToObject(object, "example", finding);
}

static cJSON *add_bug(mir_arena *arena, cJSON *bugs, const bug *found)
{
    cJSON *object = append_object(bugs);
    cJSON_AddStringToObject(object, "id", id_text(arena, found->id));
    add_count(object, "findings", found->findings);
    add_tally(object, "packages", &found->packages);
    add_tally(object, "compilers", &found->compilers);
    cJSON *places = cJSON_AddArrayToObject(object, "places");
    for (unsigned i = 0; i < found->places.count; i++) {
        const place *where = found->places.items[i];
        cJSON *row = append_object(places);
        cJSON_AddStringToObject(row, "id", id_text(arena, where->id));
        cJSON_AddStringToObject(row, "position", where->position);
        cJSON_AddStringToObject(row, "function", where->function);
        add_count(row, "findings", where->findings);
        add_tally(row, "packages", &where->packages);
    }
    add_example(arena, object, found->places.items[0]);
    return object;
}

static bool was_rebuilt(const summary *sum, const bug *old)
{
    for (unsigned i = 0; i < old->packages.rows.count; i++)
        if (tally_has(&sum->packages, old->packages.rows.items[i].name))
            return true;
    return false;
}

static void add_bugs(cJSON *report, const summary *sum, const summary *baseline)
{
    cJSON *bugs = cJSON_AddArrayToObject(report, "bugs");
    for (unsigned i = 0; i < sum->bugs.count; i++) {
        cJSON *object = add_bug(sum->arena, bugs, &sum->bugs.items[i]);
        if (baseline)
            cJSON_AddStringToObject(object, "status",
                                    has_struck(baseline, &sum->bugs.items[i]) ? "known" : "new");
    }
    if (!baseline)
        return;
    cJSON *gone = cJSON_AddArrayToObject(report, "gone");
    for (unsigned i = 0; i < baseline->bugs.count; i++) {
        const bug *old = &baseline->bugs.items[i];
        if (has_struck(sum, old))
            continue;
        cJSON *object = add_bug(sum->arena, gone, old);
        cJSON_AddStringToObject(object, "status", "gone");
        cJSON_AddBoolToObject(object, "rebuilt", was_rebuilt(sum, old));
    }
}

static void add_coverage(cJSON *report, const summary *sum)
{
    cJSON *coverage = cJSON_AddObjectToObject(report, "coverage");
    add_count(coverage, "packages", sum->packages.rows.count);
    add_count(coverage, "compiles", sum->compilers.total);
    add_count(coverage, "failed", sum->failed);
    add_count(coverage, "unfinished", sum->unfinished.total);
    add_count(coverage, "unchecked", sum->unchecked.total);
    add_count(coverage, "checked", sum->checked);
    add_count(coverage, "skipped", sum->skipped.total);
    add_count(coverage, "compared", sum->compared);
    add_count(coverage, "undecided", sum->undecided.total);
    add_count(coverage, "damaged-records", sum->reader.damaged);
    add_count(coverage, "incomplete-logs", sum->reader.incomplete);
    add_tally(coverage, "compilers", &sum->compilers);
    add_tally(coverage, "unchecked-compilers", &sum->unchecked);
    add_tally(coverage, "unfinished-compiles", &sum->unfinished);
    add_tally(coverage, "skipped-because", &sum->skipped);
    add_tally(coverage, "undecided-because", &sum->undecided);
    add_tally(coverage, "lost-locations", &sum->lost_locations);
}

static const char *verdict_of(const summary *sum)
{
    if (sum->findings)
        return "findings";
    if (!sum->checked && !sum->suppressed)
        return "nothing-checked";
    return is_incomplete(sum) ? "incomplete" : "clean";
}

cJSON *make_report(const summary *sum, const summary *baseline)
{
    cJSON *report = cJSON_CreateObject();
    add_count(report, "mirverify-report", REPORT_VERSION);
    cJSON_AddStringToObject(report, "verdict", verdict_of(sum));
    add_count(report, "findings", sum->findings);
    add_count(report, "suppressed", sum->suppressed);
    add_coverage(report, sum);
    add_bugs(report, sum, baseline);
    cJSON *unused = cJSON_AddArrayToObject(report, "unused-suppressions");
    for (unsigned i = 0; i < sum->suppressions.count; i++) {
        const mir_suppression *entry = &sum->suppressions.items[i];
        if (entry->uses)
            continue;
        cJSON *row = append_object(unused);
        add_count(row, "line", entry->line);
        cJSON_AddStringToObject(row, "entry", printable(sum->arena, entry->text));
    }
    return report;
}
