/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "tools/report/proofs.h"

#include "tools/report/summary.h"

/* A later one outranks those before it. */
typedef enum result { UNTRIED, STAYS_OPEN, PROVED, REFUTED } result;

typedef struct listed_run {
    uint64_t key;
    package *owner;
    const char *reason; /* Null if it was only tested. */
    unsigned gap;       /* If undecided: its place in the summary's list, which may be shorter. */
} listed_run;

static uint64_t run_key(const cJSON *record, uint64_t number)
{
    return mir_mix(mir_mix_text(0, text_of(record, "compile", "")), number);
}

void note_open_runs(summary *sum, const cJSON *end)
{
    const cJSON *gaps = member(end, "undecided-runs");
    const cJSON *undecided = gaps ? gaps->child : NULL;
    uint64_t tested = count_of(end, "tested");
    unsigned number = 0;
    unsigned place = sum->undecided_runs.count;
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, member(end, "open-runs"))
    {
        listed_run run = {run_key(end, ++number), package_of(sum, end), NULL, 0};
        bool is_tested = strcmp(text_of(item, "verdict", ""), "tested") == 0;
        if (is_tested ? !tested : !undecided)
            continue;
        if (is_tested) {
            tested--;
        } else {
            run.reason = intern(sum, text_of(undecided, "reason", ""));
            run.gap = place++;
            undecided = undecided->next;
        }
        *MIR_PUSH(sum->arena, &sum->proofs.runs) = run;
    }
}

void note_proof(summary *sum, const cJSON *record, bool is_finding)
{
    result found = strcmp(text_of(record, "result", ""), "proved") == 0 ? PROVED : STAYS_OPEN;
    found = is_finding ? REFUTED : found;
    mir_map_value *known =
        mir_map_at(sum->arena, &sum->proofs.results, run_key(record, count_of(record, "open-run")));
    known->number = found > known->number ? found : known->number;
}

static void settle(summary *sum, const listed_run *run, result found)
{
    if (run->reason && !take_from_tally(&sum->undecided, run->reason))
        return;
    counter was = run->reason ? COUNT_UNDECIDED : COUNT_TESTED;
    sum->total.of[was]--;
    run->owner->counts.of[was]--;
    add_to_counter(sum, run->owner, COUNT_PROVED, found == PROVED);
    if (run->reason && run->gap < sum->undecided_runs.count)
        sum->undecided_runs.items[run->gap].package = NULL;
}

void apply_proofs(summary *sum)
{
    for (unsigned i = 0; i < sum->proofs.runs.count; i++) {
        const listed_run *run = &sum->proofs.runs.items[i];
        result found = (result)mir_map_get(&sum->proofs.results, run->key).number;
        add_to_counter(sum, run->owner, COUNT_LEFT_TO_PROVE, found == UNTRIED);
        if (found >= PROVED)
            settle(sum, run, found);
    }
    gap_list *gaps = &sum->undecided_runs;
    unsigned kept = 0;
    for (unsigned i = 0; i < gaps->count; i++)
        if (gaps->items[i].package)
            gaps->items[kept++] = gaps->items[i];
    gaps->count = kept;
}
