/* SPDX-License-Identifier: GPL-3.0-or-later */
/* On a machine with no interlocks, a result arrives some cycles after its insn issues, and a branch
   happens some cycles after that. The effects say that both are immediate, so the code means what
   they say only if nothing looks in between.

   The state is the list of results on their way, each with the most cycles that it can still need.
   At a join, each takes its longest wait. */
#include "core/analysis/liveness.h"
#include "core/analysis/predicates.h"
#include "core/analysis/steps.h"
#include "core/checks/checks.h"
#include "core/ir/packet_rules.h"

/* Far more than any machine has in flight, so that every list is short. */
enum { MOST_PENDING = 256 };

typedef struct pending {
    const mir_insn *insn;
    uint32_t reg;
    uint32_t cycles;
} pending;

typedef MIR_LIST(pending) pending_list;

typedef struct timing {
    const mir_inspection *inspection;
    const mir_packet_hooks *hooks;
    uint32_t block;
    pending_list now;
    bool stopped; /* By a finding, or by too many late results. */
} timing;

static void report(timing *at, const mir_insn *insn, const char *verb, pending late)
{
    mir_findings *findings = at->inspection->findings;
    if (at->stopped)
        return;
    at->stopped = true;
    mir_finding *finding = mir_report(findings, MIR_CHECK_LATE_RESULT, at->block, insn,
                                      "%s %s %u cycle%s before its value arrives", verb,
                                      mir_name_register(at->inspection, late.reg), late.cycles,
                                      late.cycles == 1 ? "" : "s");
    mir_add_remark(findings, finding, (mir_remark){"the value comes from", late.insn, false});
}

/* Returns whether the list changed. */
static bool add_pending(timing *at, pending_list *list, pending late)
{
    for (pending *known = list->items; known < list->items + list->count; known++) {
        if (known->insn == late.insn && known->reg == late.reg) {
            bool longer = late.cycles > known->cycles;
            known->cycles = longer ? late.cycles : known->cycles;
            return longer;
        }
    }
    if (list->count < MOST_PENDING) {
        *MIR_PUSH(at->inspection->scratch, list) = late;
        return true;
    }
    if (!at->stopped)
        mir_skip_check(at->inspection->findings, MIR_CHECK_LATE_RESULT,
                       MIR_REASON_TOO_MANY_LATE_RESULTS);
    at->stopped = true;
    return false;
}

/* An address register is modified at once, and a call's results are there when it returns. */
static uint32_t latency_of(const timing *at, const mir_item *item, const mir_ref *ref)
{
    return item->phase != MIR_WHOLE || item->insn->call || (ref->flags & MIR_REF_ADDRESS)
               ? 1
               : at->hooks->latency(item->insn);
}

static void check_refs(timing *at, const mir_item *item)
{
    const mir_insn *insn = item->insn;
    for (unsigned p = 0; p < at->now.count; p++) {
        pending late = at->now.items[p];
        for (const mir_ref *ref = insn->refs; ref < insn->refs + insn->ref_count; ref++) {
            if (ref->reg != late.reg || !mir_item_has_ref(item, ref) ||
                mir_predicates_exclude(insn, late.insn))
                continue;
            if (mir_ref_reads_old(ref))
                report(at, insn, "reads", late);
            else if ((ref->flags & MIR_REF_DEF) && latency_of(at, item, ref) <= late.cycles)
                report(at, insn, "overwrites", late);
        }
    }
}

static void issue(timing *at, const mir_item *item)
{
    const mir_insn *insn = item->insn;
    for (const mir_ref *ref = insn->refs; ref < insn->refs + insn->ref_count; ref++)
        if ((ref->flags & (MIR_REF_DEF | MIR_REF_CLOBBER)) == MIR_REF_DEF &&
            mir_item_has_ref(item, ref) && latency_of(at, item, ref) > 1)
            add_pending(at, &at->now, (pending){insn, ref->reg, latency_of(at, item, ref)});
}

static uint32_t step_duration(const timing *at, const mir_item *first, const mir_item *end)
{
    uint32_t longest = 0;
    for (const mir_item *item = first; item < end; item++) {
        uint32_t cycles = at->hooks->duration(item);
        longest = cycles > longest ? cycles : longest;
    }
    return longest;
}

static void run_step(timing *at, const mir_item *first, const mir_item *end)
{
    bool calls = false;
    for (const mir_item *item = first; item < end; item++) {
        if (item->phase == MIR_TRANSFER || at->hooks->duration(item))
            check_refs(at, item);
        calls |= mir_item_calls(item) && !item->insn->predicate;
    }
    for (const mir_item *item = first; item < end; item++)
        issue(at, item);
    uint32_t elapsed = calls ? UINT32_MAX : step_duration(at, first, end);
    unsigned kept = 0;
    for (unsigned p = 0; p < at->now.count; p++) {
        if (at->now.items[p].cycles > elapsed) {
            at->now.items[kept] = at->now.items[p];
            at->now.items[kept++].cycles -= elapsed;
        }
    }
    at->now.count = kept;
}

static const mir_insn *closing_jump(const mir_block *block)
{
    for (uint32_t i = block->item_count; i-- > 0;)
        if (block->items[i].insn->kind == MIR_INSN_JUMP && block->items[i].phase != MIR_ISSUE)
            return block->items[i].insn;
    return NULL;
}

/* Carries what is pending along an edge. Returns whether the far end's list changed. */
static bool leave(timing *at, const mir_insn *jump, mir_edge edge, pending_list *on_entry)
{
    const mir_machine *machine = at->inspection->function->machine;
    bool changed = false;
    for (unsigned p = 0; p < at->now.count; p++) {
        pending late = at->now.items[p];
        /* A shadow is filled with insns from one side, under that side's condition. */
        if (jump && mir_skipped_on_edge(late.insn, jump, edge.kind == MIR_EDGE_BRANCH))
            continue;
        if (edge.block != MIR_EXIT)
            changed |= add_pending(at, &on_entry[edge.block], late);
        else if (late.reg < machine->register_count &&
                 mir_liveness_of(at->inspection->now)->exit_row[late.reg])
            report(at, jump, "returns with", late);
    }
    return changed;
}

static void check_results(timing *at)
{
    const mir_function *function = at->inspection->function;
    mir_arena *arena = at->inspection->scratch;
    const mir_order *order = mir_order_of(at->inspection->now);
    pending_list *on_entry = MIR_NEW(arena, pending_list, function->block_count);
    MIR_LIST(uint32_t)
    queue = {MIR_COPY(arena, uint32_t, order->blocks, order->count), order->count, order->count};
    bool *done = MIR_NEW(arena, bool, function->block_count);
    for (unsigned next = 0; next < queue.count && !at->stopped; next++) {
        const mir_block *block = &function->blocks[at->block = queue.items[next]];
        done[at->block] = true;
        at->now.count = 0;
        for (unsigned p = 0; p < on_entry[at->block].count; p++)
            *MIR_PUSH(arena, &at->now) = on_entry[at->block].items[p];
        for (uint32_t first = 0; first < block->item_count; first = mir_step_end(block, first))
            run_step(at, block->items + first, block->items + mir_step_end(block, first));
        const mir_insn *jump = at->now.count ? closing_jump(block) : NULL;
        for (uint32_t s = 0; s < block->successor_count; s++) {
            mir_edge edge = block->successors[s];
            if (leave(at, jump, edge, on_entry) && done[edge.block]) {
                done[edge.block] = false;
                *MIR_PUSH(arena, &queue) = edge.block;
            }
        }
    }
}

typedef struct shadow {
    const mir_insn *branch;
    uint64_t due; /* The cycle in which it happens. */
} shadow;

/* A shadow is straight-line code, so it is timed in layout order. Shadows may overlap, and end in
   the order in which they began. */
typedef struct shadows {
    MIR_LIST(shadow) list;
    unsigned oldest; /* The first that has not ended. */
    shadow call;     /* One that has until the next label, where the callee returns. */
    uint64_t cycle;
} shadows;

static void check_length(timing *at, shadow ended, uint64_t cycle)
{
    if (cycle >= ended.due || at->stopped)
        return;
    mir_report(at->inspection->findings, MIR_CHECK_LATE_RESULT, at->block, ended.branch,
               "ends the shadow of this branch %u cycle%s before the branch happens",
               (unsigned)(ended.due - cycle), ended.due - cycle == 1 ? "" : "s");
    at->stopped = true;
}

static void follow_shadows(timing *at, shadows *open, const mir_item *item)
{
    mir_findings *findings = at->inspection->findings;
    const shadow *oldest = open->oldest < open->list.count ? &open->list.items[open->oldest] : NULL;
    if (oldest && item->phase == MIR_TRANSFER) {
        if (oldest->branch->call && !(oldest->branch->call->flags & MIR_CALL_SIBLING))
            open->call = *oldest;
        else
            check_length(at, *oldest, open->cycle);
        open->oldest++;
    } else if (oldest && open->cycle >= oldest->due && !at->stopped && item->insn->ref_count &&
               at->hooks->duration(item)) {
        mir_finding *finding =
            mir_report(findings, MIR_CHECK_LATE_RESULT, at->block, item->insn,
                       "issues this insn after the branch that should follow it has happened");
        mir_add_remark(findings, finding, (mir_remark){"the branch", oldest->branch, false});
        at->stopped = true;
    }
    if (item->phase == MIR_ISSUE)
        *MIR_PUSH(at->inspection->scratch, &open->list) =
            (shadow){item->insn, open->cycle + at->hooks->latency(item->insn)};
}

static void check_branches(timing *at)
{
    const mir_function *function = at->inspection->function;
    shadows open = {0};
    for (at->block = 0; at->block < function->block_count; at->block++) {
        const mir_block *block = &function->blocks[at->block];
        for (uint32_t first = 0, end; first < block->item_count; first = end) {
            end = mir_step_end(block, first);
            for (uint32_t i = first; i < end; i++)
                follow_shadows(at, &open, &block->items[i]);
            open.cycle += step_duration(at, block->items + first, block->items + end);
        }
        if (at->block + 1 < function->block_count && block[1].label)
            check_length(at, open.call, open.cycle);
    }
}

void mir_check_late_results(const mir_inspection *inspection)
{
    timing at = {.inspection = inspection, .hooks = inspection->function->target->packets};
    if (!at.hooks || !at.hooks->duration || !at.hooks->latency)
        return;
    check_branches(&at);
    check_results(&at);
}
