/* SPDX-License-Identifier: GPL-3.0-or-later */
/* spill-undef: no path from the entry reaches a reload without passing a store to its slot.
   Each reloaded place is one bit, and a store to any of its bytes counts. */
#include <stdlib.h>

#include "core/checks/stack_balance.h"

/* No slot is larger, so no place that starts further below a store is searched for it. */
enum { LARGEST_SLOT = 256 };

typedef struct place {
    uint32_t base, size;
    int64_t offset;
} place;

typedef struct spill_flow {
    const mir_inspection *inspection;
    const mir_frame_track *track;
    MIR_LIST(place) places; /* Sorted. */
    uint32_t largest;       /* Of their sizes. */
    size_t words;
    uint64_t *unwritten; /* A row for each block: the places that may be so at its end. */
    mir_source_notes source;
    bool has_unknown_store; /* Some spill goes to an address that is not known. */
    mir_reason_id skipped;  /* Why some reload could not be judged, or MIR_REASON_COUNT. */
} spill_flow;

static int compare_places(const void *left, const void *right)
{
    const place *a = left;
    const place *b = right;
    if (a->base != b->base)
        return a->base < b->base ? -1 : 1;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

/* A slot that is addressed from a stack pointer on which paths disagree has no one place. */
static bool is_reload(const mir_stack_access *access)
{
    return !access->stores && (access->mem->access->flags & MIR_ACCESS_SPILL) &&
           access->address.origin != MIR_BASE_JOINED && mir_mem_size(access->mem) > 0 &&
           mir_mem_size(access->mem) <= LARGEST_SLOT;
}

/* False if there are none. */
static bool collect_places(spill_flow *flow)
{
    const mir_frame_track *track = flow->track;
    mir_arena *arena = flow->inspection->scratch;
    mir_map seen = {0};
    for (uint32_t b = 0; b < track->function->block_count; b++) {
        for (uint32_t a = track->blocks[b].first_access; a < track->blocks[b].access_end; a++) {
            const mir_stack_access *access = &track->accesses.items[a];
            flow->has_unknown_store |= access->address.kind != MIR_TRACKED_STACK;
            if (access->address.origin == MIR_BASE_JOINED &&
                (access->mem->access->flags & MIR_ACCESS_SPILL))
                flow->skipped = MIR_REASON_UNKNOWN_SLOT;
            if (!is_reload(access))
                continue;
            place at = {access->address.base, (uint32_t)mir_mem_size(access->mem),
                        access->address.offset};
            uint64_t *index =
                &mir_map_at(arena, &seen, mir_mix(at.base, (uint64_t)at.offset))->number;
            if (*index == 0 || !flow->places.items) {
                *MIR_PUSH(arena, &flow->places) = at;
                *index = flow->places.count;
            } else if (flow->places.items[*index - 1].size < at.size) {
                flow->places.items[*index - 1].size = at.size;
            }
            flow->largest = at.size > flow->largest ? at.size : flow->largest;
        }
    }
    if (flow->places.count)
        qsort(flow->places.items, flow->places.count, sizeof(place), compare_places);
    return flow->places.count > 0;
}

static uint32_t first_place_from(const spill_flow *flow, mir_tracked address)
{
    place key = {address.base, 0, address.offset};
    uint32_t low = 0;
    for (uint32_t high = flow->places.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (compare_places(&flow->places.items[middle], &key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void mark_written(const spill_flow *flow, const mir_stack_access *store, uint64_t *row)
{
    mir_tracked from = mir_tracked_plus(store->address, 1 - (int64_t)flow->largest);
    for (uint32_t p = first_place_from(flow, from); p < flow->places.count; p++) {
        const place *at = &flow->places.items[p];
        mir_range stored = {store->address.offset, (uint64_t)mir_mem_size(store->mem)};
        if (at->base != from.base || mir_offset_between(mir_range_end(stored), at->offset) >= 0)
            break;
        if (mir_ranges_overlap(stored, (mir_range){at->offset, at->size}))
            row[p / 64] &= ~((uint64_t)1 << (p % 64));
    }
}

/* The next insn in the block that reads what `reload` sets, or null. */
static const mir_insn *first_reader(const mir_block *block, const mir_insn *reload)
{
    bool passed = false;
    for (uint32_t i = 0; i < block->item_count; i++) {
        const mir_insn *insn = block->items[i].insn;
        if (passed && mir_insn_runs(insn) && mir_reads_result_of(insn, reload))
            return insn;
        passed |= insn == reload;
    }
    return NULL;
}

/* Returns whether a reload of an unwritten place is a fault, and notes if that cannot be told. */
static bool is_fault(spill_flow *flow, uint32_t block, const mir_insn *reload)
{
    const mir_source_notes *source = &flow->source;
    const mir_insn *user = reload;
    while (user && source->excused.count && mir_is_new_insn(source, user) &&
           !mir_is_excused(source, user))
        user = first_reader(&flow->track->function->blocks[block], user);
    if (user && mir_is_excused(source, user))
        return false;
    /* Later passes merge insns, so only just after allocation is every excused one named. */
    if (source->reads_undefined || source->writes_words ||
        (source->excused.count && !(user && source->just_allocated)))
        flow->skipped = MIR_REASON_UNDEFINED_IN_SOURCE;
    else if (flow->has_unknown_store)
        flow->skipped = MIR_REASON_UNKNOWN_SLOT;
    else
        return true;
    return false;
}

/* Takes `row` from the start of a block to its end. Returns a faulty reload, or null. */
static const mir_stack_access *walk(spill_flow *flow, uint32_t block, uint64_t *row)
{
    const mir_tracked_block *tracked = &flow->track->blocks[block];
    for (uint32_t a = tracked->first_access; a < tracked->access_end; a++) {
        const mir_stack_access *access = &flow->track->accesses.items[a];
        if (access->stores && access->address.kind == MIR_TRACKED_STACK) {
            mark_written(flow, access, row);
        } else if (is_reload(access)) {
            uint32_t p = first_place_from(flow, access->address);
            if ((row[p / 64] >> (p % 64) & 1) && is_fault(flow, block, access->insn))
                return access;
        }
    }
    return NULL;
}

/* Abnormal edges join every call to every receiver, and few of those paths can run. */
static void gather(const spill_flow *flow, uint32_t index, uint64_t *row)
{
    const mir_block *block = &flow->track->function->blocks[index];
    memset(row, index == 0 ? 0xff : 0, flow->words * sizeof *row);
    for (uint32_t p = 0; p < block->predecessor_count; p++) {
        const uint64_t *other = flow->unwritten + block->predecessors[p].block * flow->words;
        for (size_t w = 0; block->predecessors[p].kind != MIR_EDGE_ABNORMAL && w < flow->words; w++)
            row[w] |= other[w];
    }
}

/* Whether the block has an edge to one that the sweep has passed. */
static bool reaches_back(const spill_flow *flow, const mir_order *order, uint32_t index)
{
    const mir_block *block = &flow->track->function->blocks[index];
    for (uint32_t s = 0; s < block->successor_count; s++) {
        uint32_t to = block->successors[s].block;
        if (to != MIR_EXIT && order->rank[to] <= order->rank[index])
            return true;
    }
    return false;
}

static void check_reloads(spill_flow *flow)
{
    const mir_inspection *inspection = flow->inspection;
    flow->source = mir_read_source_notes(inspection->scratch, inspection->function);
    flow->words = (flow->places.count + 63) / 64;
    const mir_order *order = mir_order_of(inspection->now);
    flow->unwritten =
        MIR_NEW(inspection->scratch, uint64_t, flow->words * inspection->function->block_count);
    uint64_t *row = MIR_NEW_RAW(inspection->scratch, uint64_t, flow->words);
    for (bool again = true; again;) {
        again = false;
        for (uint32_t rank = 0; rank < order->count; rank++) {
            uint32_t block = order->blocks[rank];
            gather(flow, block, row);
            const mir_stack_access *reload = walk(flow, block, row);
            if (reload) {
                mir_report(inspection->findings, MIR_CHECK_SPILL_UNDEF, block, reload->insn,
                           "reloads from a spill slot that is not written on some path to here");
                return;
            }
            uint64_t *end = flow->unwritten + block * flow->words;
            if (memcmp(end, row, flow->words * sizeof *row) != 0)
                again |= reaches_back(flow, order, block);
            memcpy(end, row, flow->words * sizeof *row);
        }
    }
}

void mir_check_spills(const mir_inspection *inspection)
{
    spill_flow flow = {inspection, mir_frame_for(inspection, MIR_CHECK_SPILL_UNDEF),
                       .skipped = MIR_REASON_COUNT};
    if (flow.track && collect_places(&flow))
        check_reloads(&flow);
    if (flow.skipped != MIR_REASON_COUNT)
        mir_skip_check(inspection->findings, MIR_CHECK_SPILL_UNDEF, flow.skipped);
}
