/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Two chains are compared from their latest stores down. Once some bytes are settled, as equal or
   as a difference, the stores to them can be struck from both chains: they affect no other byte. */
#include "core/memory/chain.h"

const mir_chain *mir_start_chain(mir_space *space, const mir_term *state, const mir_term *floor)
{
    mir_chain bottom = {.state = state};
    if (floor)
        bottom.footprint.extent =
            mir_subextent(mir_extent_at(floor, 0), -(int64_t)MIR_UNKNOWN_SIZE, MIR_UNKNOWN_SIZE);
    return MIR_COPY(space->terms->arena, mir_chain, &bottom, 1);
}

const mir_chain *mir_add_store(mir_space *space, const mir_chain *chain, mir_store_kind kind,
                               mir_footprint footprint, const mir_term *value)
{
    const mir_term *address = mir_address_of(space->terms, footprint.extent, space->address_width);
    uint64_t size = footprint.extent.range.size;
    mir_term draft = {.op = kind == MIR_STORE_WORD ? MIR_TERM_STORE : MIR_TERM_STORE_BLOCK,
                      .width = 64,
                      .count = 3,
                      .number = kind == MIR_STORE_WORD || size == MIR_UNKNOWN_SIZE ? 0 : size,
                      .args = {chain->state, address, value}};
    mir_chain store = {
        chain, mir_intern_term(space->terms, &draft), value, footprint, chain->depth + 1, kind};
    return MIR_COPY(space->terms->arena, mir_chain, &store, 1);
}

typedef struct merge {
    const mir_log *log;
    MIR_LIST(const mir_chain *) stores[2]; /* Above the common part, latest first. */
    unsigned first[2];                     /* Those before it are settled. */
    mir_byte_set settled;
    mir_extent dead;
    mir_differences *differences; /* Null to stop at the first, and to accept only equal values. */
} merge;

static bool is_hidden_by_latest(const merge *run, int side, mir_extent bytes)
{
    const mir_chain *latest = run->stores[side].count ? run->stores[side].items[0] : NULL;
    return latest && latest->kind == MIR_STORE_WORD &&
           mir_extent_covers(latest->footprint.extent, bytes);
}

/* Once each chain has a store that covers the access, no earlier one matters to it. */
static bool has_found_both_stores(merge *run, mir_extent bytes)
{
    if (!is_hidden_by_latest(run, MIR_OLD, bytes) || !is_hidden_by_latest(run, MIR_NEW, bytes))
        return false;
    run->stores[MIR_OLD].count = run->stores[MIR_NEW].count = 1;
    return true;
}

/* Returns false if the chains have different bottoms. */
static bool collect(merge *run, const mir_chain *old, const mir_chain *new,
                    const mir_footprint *access)
{
    const mir_space *space = run->log->space;
    const mir_chain *tops[] = {old, new};
    unsigned steps = 0;
    for (; tops[MIR_OLD]->state != tops[MIR_NEW]->state; steps++) {
        int side = tops[MIR_NEW]->depth > tops[MIR_OLD]->depth;
        const mir_chain *store = tops[side];
        if (!store->earlier)
            return false;
        if (!access || !mir_may_pass(run->log, store, *access)) {
            *MIR_PUSH(space->terms->arena, &run->stores[side]) = store;
            if (access && has_found_both_stores(run, access->extent))
                break;
        }
        tops[side] = store->earlier;
    }
    mir_spend(space->path->budget, steps / 16);
    return true;
}

/* A mask of the bytes of a word store that are not settled yet. For a block, 1 if any is not. */
static unsigned open_bytes(const merge *run, const mir_chain *store)
{
    if (!store || mir_extent_covers(run->dead, store->footprint.extent))
        return 0;
    mir_extent extent = store->footprint.extent;
    if (store->kind != MIR_STORE_WORD)
        return !mir_has_bytes(&run->settled, extent);
    return (unsigned)mir_mask((unsigned)extent.range.size) &
           ~mir_bytes_among(&run->settled, extent);
}

static bool values_agree(const merge *run, const mir_term *old, const mir_term *new)
{
    return old == new || (run->differences && mir_refines(run->log->space->path, old, new));
}

static const mir_term *bytes_in(mir_terms *terms, const mir_chain *store, mir_extent extent)
{
    return mir_bytes_of(terms, mir_scalar(store->value),
                        (uint64_t)mir_distance(store->footprint.extent, extent), extent.range.size);
}

/* The place in a version's list of the latest open store that `store` may not pass. */
static unsigned find_obstacle(const merge *run, int side, const mir_chain *store, mir_extent extent)
{
    mir_footprint footprint = {extent, store->footprint.reference};
    unsigned i = run->first[side];
    for (; i < run->stores[side].count; i++) {
        const mir_chain *other = run->stores[side].items[i];
        if (!other)
            continue;
        bool passes = store->kind == MIR_STORE_RELEASE
                          ? !mir_extents_overlap(other->footprint.extent, extent)
                          : mir_may_pass(run->log, other, footprint);
        if (!passes && open_bytes(run, other))
            break;
    }
    mir_spend(run->log->space->path->budget, (i - run->first[side]) / 16);
    return i;
}

/* True if two stores with different terms for their addresses are proved to be the same store. */
static bool are_one_store(const merge *run, const mir_chain *old, const mir_chain *new)
{
    mir_space *space = run->log->space;
    mir_extent first = old->footprint.extent;
    mir_extent second = new->footprint.extent;
    return old->kind == new->kind &&first.range.size == second.range.size &&
           (first.base == second.base
                ? first.range.start == second.range.start
                : run->differences && values_agree(run, old->state->args[1], new->state->args[1]) &&
                      !space->path->model) &&
           values_agree(run, old->value, new->value);
}

/* Settles some open bytes of the latest open store of one version. Returns whether they agree. */
static bool settle(merge *run, int side, const mir_chain *store, mir_difference *difference)
{
    mir_terms *terms = run->log->space->terms;
    mir_extent extent = store->footprint.extent;
    if (store->kind == MIR_STORE_WORD) {
        unsigned open = open_bytes(run, store);
        int first = __builtin_ctz(open);
        extent = mir_subextent(extent, first, (uint64_t)__builtin_ctz(~(open >> first)));
    }
    unsigned place = find_obstacle(run, !side, store, extent);
    const mir_chain *other = place < run->stores[!side].count ? run->stores[!side].items[place] : 0;
    bool overlaps = other && mir_extents_overlap(other->footprint.extent, extent);
    *difference = (mir_difference){.extent = extent, .obstacle = overlaps ? NULL : other};
    difference->stores[side] = store;
    difference->stores[!side] = overlaps ? other : NULL;
    if (overlaps && store->kind == MIR_STORE_WORD && other->kind == MIR_STORE_WORD) {
        extent = difference->extent = mir_intersection(extent, other->footprint.extent);
        return values_agree(run, bytes_in(terms, difference->stores[MIR_OLD], extent),
                            bytes_in(terms, difference->stores[MIR_NEW], extent));
    }
    if (store->kind != MIR_STORE_WORD)
        run->stores[side].items[run->first[side]] = NULL;
    if (!other || extent.range.size != store->footprint.extent.range.size ||
        !are_one_store(run, side == MIR_OLD ? store : other, side == MIR_OLD ? other : store))
        return false;
    run->stores[!side].items[place] = NULL;
    return true;
}

static const mir_chain *latest_open(merge *run, int side)
{
    for (; run->first[side] < run->stores[side].count; run->first[side]++)
        if (open_bytes(run, run->stores[side].items[run->first[side]]))
            return run->stores[side].items[run->first[side]];
    return NULL;
}

static bool merge_stores(merge *run)
{
    mir_arena *arena = run->log->space->terms->arena;
    for (;;) {
        const mir_chain *tops[] = {latest_open(run, MIR_OLD), latest_open(run, MIR_NEW)};
        if (!tops[MIR_OLD] && !tops[MIR_NEW])
            return true;
        /* A store that only the new version makes would stand in the way of the others. */
        int side =
            !tops[MIR_OLD] || (tops[MIR_NEW] && tops[MIR_NEW]->footprint.reference &&
                               !mir_premises_of(run->log, tops[MIR_NEW]->footprint.reference,
                                                tops[MIR_NEW]->footprint.extent) &&
                               mir_in_frame(run->log->space, tops[MIR_NEW]->footprint.extent));
        mir_difference difference;
        if (!settle(run, side, tops[side], &difference)) {
            if (!run->differences)
                return false;
            *MIR_PUSH(arena, run->differences) = difference;
        }
        if (difference.extent.range.size != MIR_UNKNOWN_SIZE)
            mir_add_bytes(arena, &run->settled, difference.extent);
    }
}

void mir_compare_chains(const mir_log *log, const mir_chain *old, const mir_chain *new,
                        mir_extent dead, mir_differences *differences)
{
    differences->count = 0;
    if (old->state == new->state)
        return;
    merge run = {.log = log, .dead = dead, .differences = differences};
    collect(&run, old, new, NULL);
    merge_stores(&run);
}

bool mir_chains_agree(const mir_log *log, const mir_chain *a, const mir_chain *b,
                      mir_footprint access)
{
    if (a->state == b->state)
        return true;
    merge run = {.log = log};
    if (!collect(&run, a, b, &access) || !run.stores[MIR_OLD].count != !run.stores[MIR_NEW].count)
        return false;
    return merge_stores(&run);
}
