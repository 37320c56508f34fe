/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "tools/report/problems.h"

#include <inttypes.h>
#include <search.h>
#include <stdlib.h>

#include "tools/report/summary.h"
#include "tools/system.h"

const problem_text problem_texts[PROBLEM_KIND_COUNT] = {
#define PROBLEM(name, id, one, several, advice) {id, one, several, advice},
#include "tools/report/problems.def"
#undef PROBLEM
};

/* It is freed as soon as its records add up, since a distribution has millions of compiles. */
typedef struct compile_account {
    uint64_t id;
    package *owner;
    bool has_ended;
    uint64_t findings, expected_findings;
    char source[];
} compile_account;

typedef struct run_account {
    const char *package, *folder;
    bool has_ended;
    uint64_t records, expected_records;
} run_account;

void add_problem(summary *sum, problem found)
{
    if (!found.count)
        return;
    ledger *book = &sum->ledger;
    uint64_t key = mir_mix_text(found.kind, found.package ? found.package : "");
    key = mir_mix_text(key, found.detail ? found.detail : "");
    mir_map_value *number = mir_map_at(sum->arena, &book->problem_numbers, key);
    if (!number->number) {
        problem first = {found.kind, intern(sum, found.package), intern(sum, found.detail),
                         intern(sum, found.advice), 0};
        *MIR_PUSH(sum->arena, &book->problems) = first;
        number->number = book->problems.count;
    }
    book->problems.items[number->number - 1].count += found.count;
}

static int by_compile(const void *left, const void *right)
{
    uint64_t first = ((const compile_account *)left)->id;
    uint64_t second = ((const compile_account *)right)->id;
    return (first > second) - (first < second);
}

static compile_account *find_compile(summary *sum, uint64_t id)
{
    compile_account key = {.id = id};
    compile_account **node = tfind(&key, &sum->ledger.open_compiles, by_compile);
    return node ? *node : NULL;
}

static compile_account *open_compile(summary *sum, const cJSON *record, uint64_t id)
{
    compile_account *account = find_compile(sum, id);
    if (account)
        return account;
    const char *source = text_of(record, "source", "?");
    package *owner = package_of(sum, record);
    account = calloc(1, sizeof *account + strlen(source) + 1);
    if (!account)
        mir_arena_exhausted(sum->arena);
    account->id = id;
    account->owner = owner;
    memcpy(account->source, source, strlen(source) + 1);
    if (!tsearch(account, &sum->ledger.open_compiles, by_compile))
        mir_arena_exhausted(sum->arena);
    return account;
}

static void forget_compile(summary *sum, compile_account *account)
{
    (void)tdelete(account, &sum->ledger.open_compiles, by_compile);
    free(account);
}

static void forget_if_whole(summary *sum, compile_account *account)
{
    if (account->has_ended && account->findings >= account->expected_findings)
        forget_compile(sum, account);
}

void note_compile_activity(summary *sum, const cJSON *record, uint64_t compile, bool is_finding)
{
    if (set_has(&sum->seen, compile) && !find_compile(sum, compile))
        return;
    compile_account *account = open_compile(sum, record, compile);
    account->findings += is_finding;
    forget_if_whole(sum, account);
}

void note_compile_end(summary *sum, const cJSON *record, uint64_t compile)
{
    add_to_set(sum->arena, &sum->seen, compile);
    compile_account *account = open_compile(sum, record, compile);
    account->has_ended = true;
    account->expected_findings = count_of(record, "findings");
    if (flag_of(record, "records-lost"))
        add_problem(sum,
                    (problem){PROBLEM_LOSS_MARK, account->owner->name, account->source, NULL, 1});
    forget_if_whole(sum, account);
}

static run_account *find_run(summary *sum, const cJSON *record, record_address address)
{
    ledger *book = &sum->ledger;
    uint64_t id = mir_mix_text(0, text_of(record, "run", ""));
    mir_map_value *known = mir_map_at(sum->arena, &book->run_names, id);
    if (!known->pointer) {
        run_account *first = MIR_NEW(sum->arena, run_account, 1);
        first->package = intern(sum, text_of(record, "package", NULL));
        first->folder = folder_of(sum->arena, address.path);
        known->pointer = *MIR_PUSH(sum->arena, &book->runs) = first;
    }
    return known->pointer;
}

void note_record_of_run(summary *sum, const cJSON *record, record_address address)
{
    find_run(sum, record, address)->records++;
}

void note_run(summary *sum, const cJSON *record, record_address address, bool is_end)
{
    run_account *run = find_run(sum, record, address);
    run->package = intern(sum, text_of(record, "package", NULL));
    if (!is_end || run->has_ended)
        return;
    run->has_ended = true;
    run->expected_records = count_of(record, "records");
    note_narrowing(sum, record);
    uint64_t status = count_of(record, "status");
    if (!count_of(record, counter_keys[COUNT_COMPILES]))
        package_of(sum, record);
    if (status || flag_of(record, "interrupted")) {
        const char *detail =
            mir_format(&json_arena, "%s with status %" PRIu64 "; see %s",
                       status ? "it ended" : "it was interrupted, and ended", status, run->folder);
        add_problem(sum, (problem){PROBLEM_FAILED_BUILD, run->package, detail, NULL, 1});
    }
    if (flag_of(record, "removed-earlier-logs"))
        add_problem(sum, (problem){PROBLEM_REMOVED_LOGS, run->package, run->folder, NULL, 1});
}

static void close_compile(summary *sum, compile_account *account)
{
    const char *name = account->owner->name;
    if (account->has_ended) {
        add_problem(sum, (problem){PROBLEM_LOST, name, account->source, NULL,
                                   account->expected_findings - account->findings});
    } else {
        add_to_counter(sum, account->owner, COUNT_UNFINISHED, 1);
        add_to_tally(sum->arena, &sum->unfinished,
                     mir_format(sum->arena, "%s: %s", name, account->source), 1);
        add_problem(sum, (problem){PROBLEM_UNFINISHED, name, account->source, NULL, 1});
    }
    forget_compile(sum, account);
}

void close_ledger(summary *sum)
{
    ledger *book = &sum->ledger;
    while (book->open_compiles)
        close_compile(sum, *(compile_account **)book->open_compiles);
    for (unsigned i = 0; i < book->runs.count; i++) {
        const run_account *run = book->runs.items[i];
        if (!run->has_ended)
            add_problem(sum, (problem){PROBLEM_UNFINISHED_RUN, run->package, run->folder, NULL, 1});
        else if (run->records < run->expected_records)
            add_problem(sum, (problem){PROBLEM_LOST, run->package, run->folder, NULL,
                                       run->expected_records - run->records});
    }
}

void add_strict_problems(summary *sum)
{
    for (unsigned i = 0; i < sum->packages.count; i++) {
        const package *each = sum->packages.items[i];
        const uint64_t *counts = each->counts.of;
        const uint64_t found[PROBLEM_KIND_COUNT] = {
            [PROBLEM_SKIPPED] = counts[COUNT_SKIPPED],
            [PROBLEM_UNDECIDED] = counts[COUNT_UNDECIDED],
            [PROBLEM_TESTED] = counts[COUNT_TESTED],
            [PROBLEM_UNCOUNTED_TESTS] = each->has_uncounted_tests,
            [PROBLEM_NARROWED] = each->is_narrowed,
            [PROBLEM_NO_FUNCTIONS] = has_no_function(each),
        };
        for (int kind = 0; kind < PROBLEM_KIND_COUNT; kind++)
            add_problem(sum, (problem){(problem_kind)kind, each->name, NULL, NULL, found[kind]});
    }
}
