/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/verify/verify.h"

#include "core/checks/checks.h"
#include "core/checks/frame.h"
#include "core/verify/history.h"
#include "core/verify/repeats.h"

/* Those that the verdict on a single insn depends on. */
enum { INSN_PROPERTIES = MIR_NO_VREGS | MIR_TIED_OPS_REWRITTEN | MIR_LEGALIZED };

typedef struct verification {
    const mir_request *request;
    mir_outcome *outcome;
    mir_history *history;
    mir_history own_history; /* For a request that has none. */
    mir_findings seen;
    mir_inspection inspection;
    bool compares;
} verification;

static void choose_checks(verification *run)
{
    const mir_options *options = run->request->options;
    uint32_t properties = run->inspection.function->properties;
    for (const mir_check *check = mir_checks; check < mir_checks + MIR_CHECK_COUNT; check++) {
        bool on = check->id == MIR_CHECK_LOST_LOCATION ? options->lost_location != MIR_LOCATIONS_OFF
                                                       : mir_check_in(&options->enabled, check->id);
        if (!on || (check->needs & ~properties))
            continue;
        mir_check_add(&run->seen.wanted, check->id);
        run->compares |= check->scope == MIR_SCOPE_CHANGE && run->request->before;
    }
    run->outcome->findings.wanted = run->seen.wanted;
}

static void report_recorded(verification *run)
{
    const mir_function *function = run->inspection.function;
    mir_map places = {0};
    for (uint32_t b = 0; function->recorded_count && b < function->block_count; b++)
        for (uint32_t i = 0; i < function->blocks[b].item_count; i++)
            mir_map_at(run->request->scratch, &places, function->blocks[b].items[i].insn->uid)
                ->number = (uint64_t)(b + 1) << 32 | i;
    for (uint32_t r = 0; r < function->recorded_count; r++) {
        const mir_recorded *recorded = &function->recorded[r];
        mir_check_id check = mir_check_named(recorded->check, strlen(recorded->check));
        if (check == MIR_CHECK_COUNT) {
            run->outcome->skipped = mir_reasons[MIR_REASON_UNKNOWN_CHECK].text;
            continue;
        }
        /* A dump holds lost locations only if they were asked for. */
        if (check == MIR_CHECK_LOST_LOCATION)
            mir_check_add(&run->seen.wanted, check);
        uint64_t place = recorded->uid ? mir_map_get(&places, recorded->uid).number : 0;
        uint32_t block = (uint32_t)(place >> 32) - 1;
        const mir_insn *insn = place ? function->blocks[block].items[(uint32_t)place].insn : NULL;
        mir_report(&run->seen, check, block, insn, "%s", recorded->message);
    }
}

static void size_sound_insns(verification *run)
{
    mir_history *history = run->history;
    const mir_function *function = run->inspection.function;
    uint32_t properties = function->properties & INSN_PROPERTIES;
    if (history->sound_capacity <= function->item_count) {
        uint32_t capacity = 64;
        while (capacity / 2 <= function->item_count && capacity < 1U << 30)
            capacity *= 2;
        history->sound = MIR_NEW(&run->request->pool->arena, const mir_insn *, capacity);
        history->sound_capacity = capacity;
    } else if (properties != history->sound_properties) {
        memset((void *)history->sound, 0, history->sound_capacity * sizeof(const mir_insn *));
    }
    history->sound_properties = properties;
}

static bool passes_alone(verification *run, uint32_t block, const mir_insn *insn)
{
    unsigned count = run->seen.list.count + run->seen.doubts.count;
    mir_insn_site site = {&run->inspection, block, insn};
    if (insn->kind == MIR_INSN_DEBUG) {
        mir_check_debug_insn(&site);
    } else if (mir_insn_runs(insn)) {
        mir_check_insn_form(&site);
        mir_check_legality(&site);
    }
    return run->seen.list.count + run->seen.doubts.count == count;
}

/* Returns whether any insn is part of a packet. */
static bool check_insns(verification *run)
{
    const mir_function *function = run->inspection.function;
    const mir_insn *only_slot = NULL;
    const mir_insn **sound = &only_slot;
    uint32_t mask = 0;
    unsigned joined = 0;
    if (run->request->history) {
        size_sound_insns(run);
        sound = run->history->sound;
        mask = run->history->sound_capacity - 1;
    }
    for (uint32_t b = 0; b < function->block_count; b++) {
        const mir_block *block = &function->blocks[b];
        for (const mir_item *item = block->items; item < block->items + block->item_count; item++) {
            const mir_insn **slot = &sound[item->insn->uid & mask];
            if (*slot != item->insn && item->phase != MIR_TRANSFER &&
                passes_alone(run, b, item->insn))
                *slot = item->insn;
            joined |= item->bond | item->phase | item->when;
        }
    }
    return joined != 0;
}

/* Until a function is packetized its insns run in order, however they are written. Only a branch
   and its delay slots stay together. */
static void inspect_in_sequence(mir_inspection *inspection)
{
    mir_arena *arena = inspection->scratch;
    mir_function *function = MIR_COPY(arena, mir_function, inspection->function, 1);
    function->blocks = MIR_COPY(arena, mir_block, function->blocks, function->block_count);
    for (mir_block *block = function->blocks; block < function->blocks + function->block_count;
         block++) {
        mir_item *items = MIR_COPY(arena, mir_item, block->items, block->item_count);
        bool in_slots = false;
        for (mir_item *item = items; item < items + block->item_count; item++) {
            item->bond = in_slots ? MIR_NEW_STEP : MIR_NEW_PACKET;
            in_slots = item->phase == MIR_WHOLE ? in_slots : item->phase == MIR_ISSUE;
        }
        block->items = items;
    }
    inspection->function = function;
    inspection->now = MIR_NEW(arena, mir_subject, 1);
    *inspection->now = (mir_subject){.function = function, .arena = arena};
}

static void check_structure(verification *run)
{
    mir_inspection *inspection = &run->inspection;
    bool has_packets = check_insns(run);
    if (has_packets && !(inspection->function->properties & MIR_PACKETIZED))
        inspect_in_sequence(inspection);
    mir_check_control(inspection);
    mir_check_phis(inspection);
    if (has_packets || inspection->function->target->packets)
        mir_check_packets(inspection);
    mir_check_emission(inspection);
}

static void check_locations(verification *run)
{
    const mir_request *request = run->request;
    if (!request->before)
        return;
    mir_lost_locations lost =
        mir_find_lost_locations(request->scratch, request->before->function, request->now->function,
                                request->options->lost_location);
    run->outcome->lost_locations = lost.count;
    for (unsigned i = 0; i < lost.count; i++) {
        mir_lost_location loss = lost.items[i];
        mir_finding *finding =
            mir_report(&run->seen, MIR_CHECK_LOST_LOCATION, loss.block, loss.insn,
                       "loses the source location of insn %u (%u of %u in this pass)",
                       loss.source->uid, i + 1, lost.count);
        mir_add_remark(&run->seen, finding, (mir_remark){"before", loss.source, true});
    }
}

/* A check that finds nothing leaves nothing in the scratch arena that anyone needs. */
static void run_and_release(verification *run, void (*check)(const mir_inspection *))
{
    mir_arena *scratch = run->request->scratch;
    mir_arena_mark mark = mir_arena_here(scratch);
    unsigned count = run->seen.list.count + run->seen.doubts.count;
    check(&run->inspection);
    if (run->seen.list.count + run->seen.doubts.count == count &&
        run->inspection.now->arena != scratch && &run->request->pool->arena != scratch &&
        (!run->inspection.before || run->inspection.before->arena != scratch))
        mir_arena_release(scratch, mark);
}

static void check_paths(verification *run)
{
    const mir_subject *before = run->request->before;
    mir_drop_repeated_checks(&run->history->judged, before ? before->function : NULL,
                             run->inspection.function, &run->seen.wanted);
    run_and_release(run, mir_check_register_stack);
    run_and_release(run, mir_check_frame);
    run_and_release(run, mir_check_undefined);
}

static bool is_spoiled(const mir_findings *seen)
{
    for (unsigned i = 0; i < seen->list.count; i++)
        if (mir_checks[seen->list.items[i].check].traits & MIR_TRAIT_SPOILS)
            return true;
    return false;
}

static void compare(verification *run, bool spoiled)
{
    const mir_request *request = run->request;
    if (!run->compares)
        return;
    if (spoiled) {
        run->outcome->comparison =
            (mir_comparison){MIR_UNDECIDED, .reason = mir_reasons[MIR_REASON_MALFORMED].text};
        return;
    }
    run->outcome->comparison =
        (mir_comparison){MIR_UNDECIDED, .reason = mir_reasons[MIR_REASON_OUT_OF_MEMORY].text};
    run->outcome->comparison = mir_compare(request->pool, request->before, request->now,
                                           request->oracle, request->scratch, &run->seen);
}

static const char *opted_out(const mir_function *function)
{
    if (function->properties & MIR_FAILED_ISEL)
        return mir_reasons[MIR_REASON_FAILED_ISEL].text;
    if (function->properties & MIR_FAILS_VERIFICATION)
        return mir_reasons[MIR_REASON_FAILS_VERIFICATION].text;
    return NULL;
}

static void run_checks(verification *run)
{
    const mir_request *request = run->request;
    mir_outcome *outcome = run->outcome;
    choose_checks(run);
    report_recorded(run);
    if (outcome->skipped)
        return;
    check_structure(run);
    bool spoiled = is_spoiled(&run->seen);
    bool was_spoiled =
        run->history->spoiled || (request->before && opted_out(request->before->function));
    run->history->spoiled = spoiled;
    if (spoiled) {
        run->history->judged = (mir_check_set){0};
        outcome->skipped = mir_reasons[MIR_REASON_MALFORMED_FUNCTION].text;
    } else {
        mir_check_ssa(&run->inspection);
        check_paths(run);
        mir_check_late_results(&run->inspection);
        mir_check_condition_modes(&run->inspection);
        mir_check_liveness(&run->inspection);
    }
    check_locations(run);
    compare(run, spoiled || was_spoiled);
}

/* Returns false if memory ran out. It is a function of its own so that no caller's variable lives
   across the setjmp. */
static __attribute__((noinline)) bool attempt(void (*stage)(verification *), verification *run)
{
    const mir_request *request = run->request;
    mir_arena *arenas[] = {request->scratch, &request->pool->arena, request->now->arena,
                           (request->before ? request->before : request->now)->arena};
    enum { ARENA_COUNT = sizeof arenas / sizeof arenas[0] };
    jmp_buf *outer[ARENA_COUNT];
    jmp_buf escape;
    volatile bool finished = false;
    for (unsigned i = 0; i < ARENA_COUNT; i++) {
        outer[i] = arenas[i]->escape;
        arenas[i]->escape = &escape;
    }
    if (setjmp(escape) == 0) {
        stage(run);
        finished = true;
    }
    for (unsigned i = ARENA_COUNT; i-- > 0;)
        arenas[i]->escape = outer[i];
    return finished;
}

static void sift(verification *run)
{
    mir_sift_findings(run->history, &run->request->pool->arena, &run->seen,
                      &run->outcome->findings);
}

void mir_verify(const mir_request *request, mir_outcome *outcome)
{
    const mir_function *function = request->now->function;
    *outcome = (mir_outcome){.findings.arena = request->scratch, .skipped = opted_out(function)};
    verification run = {.request = request, .outcome = outcome, .seen.arena = request->scratch};
    run.history = request->history ? request->history : &run.own_history;
    run.inspection = (mir_inspection){function,      request->now,     request->before,
                                      request->pool, request->scratch, &run.seen};
    bool finished = attempt(run_checks, &run);
    if (run.seen.list.count)
        finished &= attempt(sift, &run);
    outcome->findings.doubts = run.seen.doubts;
    if (!finished)
        outcome->skipped = mir_reasons[MIR_REASON_OUT_OF_MEMORY].text;
    else if (!outcome->skipped && run.seen.doubts.count)
        outcome->skipped = mir_reasons[run.seen.doubts.items[0].reason].text;
}
