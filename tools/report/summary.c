/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "tools/report/summary.h"

#include <stdlib.h>

#include "plugin/log/format.h"
#include "tools/report/baseline.h"
#include "tools/report/strays.h"
#include "tools/system.h"

const char *const counter_keys[COUNTER_COUNT] = {
    "compiles", "failed",    "unfinished", "unchecked", "checked",       "skipped",
    "compared", "undecided", "tested",     "proved",    "left-to-prove", "findings"};

const char *intern(summary *sum, const char *text)
{
    if (!text)
        return NULL;
    mir_map_value *known = mir_map_at(sum->arena, &sum->names, mir_mix_text(0, text));
    if (!known->constant)
        known->constant = MIR_COPY(sum->arena, char, text, strlen(text) + 1);
    return known->constant;
}

package *package_of(summary *sum, const cJSON *record)
{
    const char *name = text_of(record, "package", "unknown package");
    mir_map_value *known = mir_map_at(sum->arena, &sum->package_names, mir_mix_text(0, name));
    if (!known->pointer) {
        package *first = MIR_NEW(sum->arena, package, 1);
        first->name = intern(sum, name);
        known->pointer = *MIR_PUSH(sum->arena, &sum->packages) = first;
    }
    return known->pointer;
}

/* This runs for every record, and printf would be slow. */
const char *compiler_of(summary *sum, const cJSON *record)
{
    const char *version = text_of(record, "compiler", "?");
    const char *target = text_of(record, "target", "");
    size_t size = sizeof "GCC  for " + strlen(version) + strlen(target);
    char *name = MIR_NEW_RAW(&json_arena, char, size);
    stpcpy(stpcpy(stpcpy(stpcpy(name, "GCC "), version), *target ? " for " : ""), target);
    return intern(sum, name);
}

void add_to_counter(summary *sum, package *owner, counter which, uint64_t count)
{
    sum->total.of[which] += count;
    owner->counts.of[which] += count;
}

static bool holds_counts(const cJSON *counts)
{
    uint64_t count = 0;
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, counts)
    {
        if (!count_in(item, &count))
            return false;
    }
    return cJSON_IsObject(counts);
}

static const char *end_fault(const cJSON *record)
{
    uint64_t count = 0;
    bool is_sound = count_in(member(record, "checked"), &count) &&
                    count_in(member(record, "compared"), &count) &&
                    holds_counts(member(record, "skipped")) &&
                    holds_counts(member(record, "undecided")) &&
                    (!member(record, "tested") || count_in(member(record, "tested"), &count));
    return is_sound ? NULL : "this record's counts are missing or are not counts";
}

/* Returns their sum. */
static uint64_t add_counts(summary *sum, tally *totals, const cJSON *counts)
{
    uint64_t before = totals->total;
    uint64_t count = 0;
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, counts)
    {
        if (item->string && count_in(item, &count))
            add_to_tally(sum->arena, totals, item->string, count);
    }
    return totals->total - before;
}

static void keep_gaps(summary *sum, gap_list *kept, const cJSON *record, const char *key)
{
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, member(record, key))
    {
        if (kept->count == GAPS_KEPT)
            return;
        gap each = {package_of(sum, record)->name, intern(sum, text_of(record, "source", NULL)),
                    intern(sum, text_of(item, "function", NULL)),
                    intern(sum, text_of(item, "pass", NULL)),
                    intern(sum, text_of(item, "reason", NULL))};
        *MIR_PUSH(sum->arena, kept) = each;
    }
}

static void count_unchecked(summary *sum, const cJSON *record, const char *reason,
                            const char *advice, uint64_t times)
{
    package *owner = package_of(sum, record);
    const char *program = text_of(record, "program", NULL);
    const char *detail =
        mir_format(&json_arena, "%s: %s", program ? program : compiler_of(sum, record), reason);
    add_to_counter(sum, owner, COUNT_UNCHECKED, times);
    add_to_tally(sum->arena, &sum->unchecked, detail, times);
    add_problem(sum, (problem){PROBLEM_UNCHECKED, owner->name, detail, advice, times});
}

static void read_unchecked(summary *sum, const cJSON *record)
{
    uint64_t times = count_of(record, "times");
    count_unchecked(sum, record, text_of(record, "reason", "?"), text_of(record, "advice", NULL),
                    times ? times : 1);
}

void note_narrowing(summary *sum, const cJSON *record)
{
    const cJSON *setting = NULL;
    cJSON_ArrayForEach(setting, member(record, "narrowed"))
    {
        package_of(sum, record)->is_narrowed = true;
        add_to_tally(sum->arena, &sum->narrowed,
                     cJSON_IsString(setting) ? setting->valuestring : "?", 1);
    }
}

static void read_end(summary *sum, const cJSON *record)
{
    package *owner = package_of(sum, record);
    if (flag_of(record, "checks-nothing")) {
        count_unchecked(sum, record, "every check is switched off",
                        "take disable=all out of the settings", 1);
    } else {
        add_to_counter(sum, owner, COUNT_COMPILES, 1);
        add_to_counter(sum, owner, COUNT_FAILED, flag_of(record, "failed"));
        add_to_tally(sum->arena, &sum->compilers, compiler_of(sum, record), 1);
    }
    add_to_counter(sum, owner, COUNT_CHECKED, count_of(record, "checked"));
    add_to_counter(sum, owner, COUNT_COMPARED, count_of(record, "compared"));
    add_to_counter(sum, owner, COUNT_TESTED, count_of(record, "tested"));
    add_to_counter(sum, owner, COUNT_PROVED, count_of(record, "proved"));
    note_open_runs(sum, record);
    add_to_counter(sum, owner, COUNT_SKIPPED,
                   add_counts(sum, &sum->skipped, member(record, "skipped")));
    add_to_counter(sum, owner, COUNT_UNDECIDED,
                   add_counts(sum, &sum->undecided, member(record, "undecided")));
    add_counts(sum, &sum->lost_locations, member(record, "lost-locations"));
    keep_gaps(sum, &sum->skipped_functions, record, "skipped-functions");
    keep_gaps(sum, &sum->undecided_runs, record, "undecided-runs");
    owner->has_uncounted_tests |= !member(record, "tested") && count_of(record, "compared");
    note_narrowing(sum, record);
    if (sum->baseline)
        note_rechecked(sum->baseline, record);
}

typedef enum record_kind {
    START,
    END,
    FINDING,
    UNCHECKED,
    RUN_START,
    RUN,
    ANSWER,
    PROOF,
    KIND_COUNT
} record_kind;

static record_kind kind_of(const cJSON *record)
{
    static const char *const names[] = {"start",     "end", "finding", "unchecked",
                                        "run-start", "run", "answer",  "proof"};
    const char *name = text_of(record, "record", "");
    int kind = 0;
    while (kind < KIND_COUNT && strcmp(name, names[kind]) != 0)
        kind++;
    return (record_kind)kind;
}

static const char *record_fault(const cJSON *record, record_kind kind)
{
    uint64_t count = 0;
    if (kind == KIND_COUNT)
        return "this record is of an unknown kind";
    if (kind == RUN_START || kind == RUN) {
        bool is_sound = kind == RUN_START || (count_in(member(record, "status"), &count) &&
                                              count_in(member(record, "records"), &count));
        return is_sound && text_of(record, "run", NULL) ? NULL
                                                        : "this run has no name, status or count";
    }
    if (kind != ANSWER && !text_of(record, "compile", NULL))
        return "this record names no compile";
    if (kind == FINDING && !(text_of(record, "check", NULL) && text_of(record, "target", NULL) &&
                             text_of(record, "message", NULL)))
        return "this finding has no check, target or message";
    return kind == END ? end_fault(record) : NULL;
}

static void read_compile_record(summary *sum, const cJSON *record, record_kind kind,
                                record_address address)
{
    uint64_t compile = mir_mix_text(0, text_of(record, "compile", ""));
    uint64_t key = mir_mix(mir_mix(compile, kind), count_of(record, "number"));
    const char *run = text_of(record, "run", NULL);
    /* The copy in a log of the build's own names no run. */
    if (run && add_to_set(sum->arena, &sum->seen, mir_mix_text(key, run)))
        note_record_of_run(sum, record, address);
    if (!add_to_set(sum->arena, &sum->seen, key))
        return;
    note_relative_log(sum, record);
    if (kind == UNCHECKED) {
        read_unchecked(sum, record);
    } else if (kind == END) {
        note_compile_end(sum, record, compile);
        read_end(sum, record);
    } else {
        note_compile_activity(sum, record, compile, kind == FINDING);
    }
    if (kind == FINDING)
        add_finding(sum, record, address);
}

static void read_result_of_prove(summary *sum, const cJSON *record, record_kind kind,
                                 record_address address)
{
    note_proof(sum, record, kind == FINDING);
    uint64_t key =
        mir_mix(mir_mix_text(1, text_of(record, "compile", "")), count_of(record, "open-run"));
    if (kind == FINDING && add_to_set(sum->arena, &sum->seen, key))
        add_finding(sum, record, address);
}

static const char *visit(void *context, const cJSON *record, record_address address)
{
    record_kind kind = kind_of(record);
    const char *fault = record_fault(record, kind);
    if (fault)
        return fault;
    if (kind == RUN_START || kind == RUN)
        note_run(context, record, address, kind == RUN);
    else if (kind == PROOF || (kind == FINDING && member(record, "open-run")))
        read_result_of_prove(context, record, kind, address);
    else if (kind != ANSWER)
        read_compile_record(context, record, kind, address);
    return NULL;
}

static void visit_trouble(void *context, log_trouble trouble, const char *path, const char *owner)
{
    static const problem_kind kinds[] = {[LOG_DAMAGED] = PROBLEM_DAMAGED,
                                         [LOG_UNREADABLE] = PROBLEM_UNREADABLE,
                                         [LOG_MARKED] = PROBLEM_LOSS_MARK,
                                         [LOG_EMPTY] = PROBLEM_NO_LOGS};
    add_problem(context, (problem){kinds[trouble], owner, path, NULL, 1});
}

static int by_name(const void *left, const void *right)
{
    return strcmp((*(package *const *)left)->name, (*(package *const *)right)->name);
}

bool summarise_logs(summary *sum, char *const *paths, int count)
{
    sum->reader.arena = sum->arena;
    sum->reader.json_arena = &json_arena;
    sum->reader.visit = visit;
    sum->reader.visit_trouble = visit_trouble;
    sum->reader.context = sum;
    bool found = true;
    for (int i = 0; i < count && found; i++)
        found = read_logs(&sum->reader, paths[i]);
    discard_set(sum->arena, &sum->seen);
    close_ledger(sum);
    apply_proofs(sum);
    group_places(sum);
    if (sum->packages.count)
        qsort((void *)sum->packages.items, sum->packages.count, sizeof(package *), by_name);
    tally *const tallies[] = {&sum->compilers,     &sum->skipped,   &sum->undecided,
                              &sum->narrowed,      &sum->unchecked, &sum->unfinished,
                              &sum->lost_locations};
    for (size_t i = 0; i < sizeof tallies / sizeof(tally *); i++)
        sort_tally(tallies[i]);
    return found;
}
