/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/memory/memory.h"

enum { EARLIER_LOADS_TRIED = 6, STORES_PASSED = 4096, STORES_PASSED_BLINDLY = 64 };
enum { CELLS_MOVED_IN_A_STEP = 256 };

bool mir_reads_constant(const mir_log *log, mir_footprint load)
{
    const mir_space *space = log->space;
    const mir_term *base = load.extent.base;
    if (mir_in_frame(space, load.extent))
        return false;
    const mir_logged_access *premises = load.reference;
    if (premises && premises->side == MIR_NEW)
        premises = premises->twin;
    if (premises && (premises->mem->access->flags & MIR_ACCESS_READONLY))
        return true;
    /* A load that only the new version makes may read a table at any index. */
    if (base && load.reference && !premises &&
        (load.reference->mem->access->flags & MIR_ACCESS_READONLY)) {
        const mir_term *root = mir_root_of(space, base);
        if (mir_is_symbol(root) && ((const mir_expr *)root->origin)->code == MIR_LABEL)
            return true;
        base = mir_is_symbol(root) ? root : base;
    }
    if (!base || (base->traits & MIR_TRAIT_VARYING))
        return false;
    if (mir_is_symbol(base)) {
        const mir_symbol_facts *facts = mir_facts_of(space, base);
        if (facts && (facts->flags & MIR_SYMBOL_READONLY))
            return true;
    }
    return space->constant_bytes.words.count && load.extent.range.size <= MIR_LONGEST_IN_SET &&
           mir_has_bytes(&space->constant_bytes, load.extent);
}

/* True if an earlier load has the value that this one would get for the bytes that they share. */
static bool serves(const mir_log *log, const mir_logged_access *earlier, const mir_chain *chain,
                   mir_footprint load, bool constant)
{
    if (earlier->writes || !earlier->memory || earlier->is_volatile)
        return false;
    const mir_logged_access *own = mir_premises_of(log, load.reference, load.extent);
    if (constant || (own && mir_chains_agree(log, earlier->memory, chain, load)))
        return true;
    /* The earlier load's premises are about the same bytes. */
    load.reference = earlier;
    return (!own || own->mem->access != earlier->mem->access) &&
           mir_chains_agree(log, earlier->memory, chain, load);
}

/* An earlier load that starts with the same bytes, or null. */
static const mir_logged_access *find_earlier_load(const mir_log *log, const mir_chain *chain,
                                                  mir_footprint load, bool constant)
{
    const mir_logged_access *twin = load.reference ? load.reference->twin : NULL;
    if (twin && twin->value.bits && serves(log, twin, chain, load, constant))
        return twin;
    mir_overlap_search search = {.extent = mir_subextent(load.extent, 0, 1)};
    const mir_logged_access *partial = NULL;
    const mir_logged_access *other;
    for (int tries = 0; tries < EARLIER_LOADS_TRIED && (other = mir_next_overlap(log, &search));) {
        if (other->writes || other == twin || !other->value.bits)
            continue;
        tries++;
        mir_footprint shared = {mir_intersection(other->extent, load.extent), load.reference};
        bool exact = other->extent.range.size == load.extent.range.size &&
                     other->extent.range.start == load.extent.range.start;
        if ((exact || !partial) && serves(log, other, chain, shared, constant)) {
            if (exact)
                return other;
            partial = other;
        }
    }
    return partial;
}

static const mir_carried_load *find_carried_load(const mir_log *log, const mir_chain *chain,
                                                 mir_footprint load)
{
    const mir_logged_access *premises =
        log->carried.count ? mir_premises_of(log, load.reference, load.extent) : NULL;
    for (unsigned i = 0; premises && i < log->carried.count; i++) {
        const mir_carried_load *carried = &log->carried.items[i];
        if (carried->access == premises->mem->access &&
            mir_extent_covers(carried->extent, load.extent) &&
            mir_chains_agree(log, carried->memory, chain, load))
            return carried;
    }
    return NULL;
}

static bool has_been_stored_to(const mir_log *log, mir_extent bytes)
{
    mir_overlap_search search = {.extent = bytes};
    for (const mir_logged_access *other; (other = mir_next_overlap(log, &search));)
        if (other->writes)
            return true;
    return false;
}

/* The first store, from the top, that a load does not pass. A proof looks far only for a store that
   it knows to be there: the other version's load will take this one's value wherever it stops. */
static const mir_chain *first_obstacle(const mir_log *log, const mir_chain *chain,
                                       mir_footprint load)
{
    unsigned passed = 0;
    for (; chain->earlier && passed < STORES_PASSED && mir_may_pass(log, chain, load); passed++) {
        if (passed == STORES_PASSED_BLINDLY && !log->space->path->model &&
            !has_been_stored_to(log, load.extent))
            break;
        chain = chain->earlier;
    }
    /* In a witness, addresses grow with each turn of a loop, and take longer to tell apart. */
    mir_spend(log->space->path->budget, passed / (log->space->path->model ? 6 : 32));
    return chain;
}

/* What keeps a store apart from an earlier one keeps it apart from a load of the earlier one's
   bytes, whatever the load's own premises say. Returns such a store behind `obstacle`, or else
   that. */
static const mir_chain *store_behind(const mir_log *log, const mir_chain *obstacle,
                                     mir_footprint load)
{
    enum { MOST_BETWEEN = 24 };
    const mir_chain *store = obstacle;
    for (unsigned passed = 0; passed < MOST_BETWEEN && store->earlier &&
                              !mir_extents_overlap(store->footprint.extent, load.extent);
         passed++)
        store = store->earlier;
    if (store == obstacle || store->kind != MIR_STORE_WORD || !store->footprint.reference ||
        !mir_extent_covers(store->footprint.extent, load.extent))
        return obstacle;
    for (const mir_chain *later = obstacle; later != store; later = later->earlier)
        if (!mir_may_pass(log, later, store->footprint) && !mir_may_pass(log, later, load))
            return obstacle;
    return store;
}

/* As many of the first bytes of a load as come from one place. */
static const mir_term *read_chain(const mir_log *log, const mir_chain *chain, mir_footprint load)
{
    mir_space *space = log->space;
    mir_terms *terms = space->terms;
    bool constant = mir_reads_constant(log, load);
    const mir_carried_load *carried = constant ? NULL : find_carried_load(log, chain, load);
    if (carried)
        return mir_bytes_of(terms, carried->value,
                            (uint64_t)mir_distance(carried->extent, load.extent),
                            load.extent.range.size);
    const mir_logged_access *earlier = find_earlier_load(log, chain, load, constant);
    if (earlier)
        return mir_bytes_of(terms, earlier->value,
                            (uint64_t)mir_distance(earlier->extent, load.extent),
                            mir_intersection(earlier->extent, load.extent).range.size);
    const mir_chain *store =
        constant ? NULL : store_behind(log, first_obstacle(log, chain, load), load);
    if (store && mir_extents_overlap(store->footprint.extent, load.extent)) {
        mir_extent shared = mir_intersection(store->footprint.extent, load.extent);
        uint64_t size = shared.range.size;
        if (shared.range.start != load.extent.range.start) {
            load.extent.range.size = (uint64_t)mir_distance(load.extent, shared);
            return read_chain(log, chain, load);
        }
        if (store->kind == MIR_STORE_WORD)
            return mir_bytes_of(terms, mir_scalar(store->value),
                                (uint64_t)mir_distance(store->footprint.extent, shared), size);
        if (store->kind != MIR_STORE_BLOCK)
            return mir_undefined(terms, (unsigned)size * 8);
        if (store->value->width == 8 && store->footprint.extent.range.size != MIR_UNKNOWN_SIZE)
            return store->value;
    }
    return mir_load(terms, store ? store->state : space->constant_memory,
                    mir_address_of(terms, load.extent, space->address_width),
                    (unsigned)load.extent.range.size * 8);
}

/* True if an access at a variable address, or to a block, may touch a private cell. */
static bool may_reach(const mir_log *log, const mir_cell *cell, mir_footprint access)
{
    if (cell->extent.base == access.extent.base && access.extent.range.size != MIR_UNKNOWN_SIZE)
        return mir_extents_overlap(cell->extent, access.extent);
    if (mir_extent_covers(log->space->new_slots, cell->extent) ||
        (cell->reference &&
         (cell->reference->mem->access->flags & (MIR_ACCESS_SPILL | MIR_ACCESS_SAVE))))
        return false;
    /* Only its own name leads to a parameter that has not escaped. */
    const mir_logged_access *premises = mir_premises_of(log, access.reference, access.extent);
    if (!cell->reference && premises && mir_among_arguments(log->space, cell->extent) &&
        !mir_map_get(&log->space->parameters, premises->mem->access->object).number)
        return false;
    /* What alloca gives lies apart from the saved registers and the parameters. */
    const mir_term *root = mir_root_of(log->space, access.extent.base);
    if (root != cell->extent.base &&
        (cell->reference ? (cell->reference->insn->flags & MIR_INSN_PROLOGUE) &&
                               !cell->reference->mem->access->object
                         : root && mir_among_arguments(log->space, cell->extent)))
        return false;
    return !mir_disjoint(log, (mir_footprint){cell->extent, cell->reference}, access);
}

static bool is_indexed(const mir_memory *memory, mir_extent extent)
{
    return memory->cells.count && extent.base && (extent.base->traits & MIR_TRAIT_FRAME) &&
           !mir_in_frame(memory->log->space, extent);
}

/* The chain with the cells that an access may reach on top of it. A store takes those cells out. */
static const mir_chain *with_cells(mir_memory *memory, mir_footprint access, bool writes)
{
    mir_space *space = memory->log->space;
    const mir_chain *chain = memory->chain;
    mir_spend(space->path->budget, memory->cells.count / 8);
    for (unsigned i = memory->cells.count; i-- > 0;) {
        const mir_cell *cell = &memory->cells.items[i];
        if (!may_reach(memory->log, cell, access))
            continue;
        chain = mir_add_store(space, chain, MIR_STORE_WORD,
                              (mir_footprint){cell->extent, cell->reference}, cell->value);
        if (writes)
            mir_remove_cell(space->terms->arena, memory->trail, &memory->cells, i);
    }
    return chain;
}

static const mir_term *read_word(const mir_memory *memory, const mir_chain *chain,
                                 mir_footprint load)
{
    mir_terms *terms = memory->log->space->terms;
    const mir_term *word = NULL;
    while (load.extent.range.size) {
        const mir_cell *cell = mir_cell_in(&memory->cells, load.extent);
        mir_extent shared = cell ? mir_intersection(cell->extent, load.extent) : load.extent;
        mir_footprint before = load;
        if (cell)
            before.extent.range.size = (uint64_t)mir_distance(load.extent, shared);
        const mir_term *part =
            before.extent.range.size
                ? read_chain(memory->log, chain, before)
                : mir_bytes_of(terms, mir_scalar(cell->value),
                               (uint64_t)mir_distance(cell->extent, shared), shared.range.size);
        word = mir_adjoin(terms, word, part);
        load.extent =
            mir_subextent(load.extent, part->width / 8, load.extent.range.size - part->width / 8);
    }
    return word;
}

const mir_term *mir_peek(mir_memory *memory, mir_footprint bytes)
{
    bool indexed = is_indexed(memory, bytes.extent);
    return read_word(memory, indexed ? with_cells(memory, bytes, false) : memory->chain, bytes);
}

void mir_load_value(mir_memory *memory, mir_logged_access *load)
{
    mir_space *space = memory->log->space;
    mir_footprint whole = {load->extent, load};
    if (load->side == MIR_OLD && (load->mem->access->flags & MIR_ACCESS_READONLY) &&
        !(load->address->traits & (MIR_TRAIT_VARYING | MIR_TRAIT_FRAME)))
        space->knowledge +=
            mir_add_bytes(space->terms->arena, &space->constant_bytes, load->extent);
    const mir_chain *chain =
        is_indexed(memory, load->extent) ? with_cells(memory, whole, false) : memory->chain;
    if (load->extent.range.size <= 8) {
        load->value = mir_scalar(read_word(memory, chain, whole));
    } else {
        mir_builder builder;
        for (builder.bits = 0; builder.bits / 8 < load->extent.range.size;) {
            mir_footprint word = {mir_word_extent(space->terms, load->extent, builder.bits), load};
            mir_append_term(space->terms, &builder, read_word(memory, chain, word));
        }
        load->value = mir_built(space->terms, &builder);
    }
    /* What a cell gave says nothing of the chain. */
    load->memory = mir_cell_in(&memory->cells, load->extent) ? NULL : chain;
}

const mir_term *mir_load_block(mir_memory *memory, mir_logged_access *load)
{
    mir_space *space = memory->log->space;
    mir_footprint block = {load->extent, load};
    bool in_frame = load->address->traits & MIR_TRAIT_FRAME;
    const mir_chain *chain = in_frame ? with_cells(memory, block, false) : memory->chain;
    const mir_logged_access *twin = load->twin;
    if (twin && twin->memory && mir_chains_agree(memory->log, twin->memory, chain, block))
        load->memory = twin->memory;
    else
        load->memory = first_obstacle(memory->log, chain, block);
    uint64_t size = load->extent.range.size;
    bool constant = mir_reads_constant(memory->log, block);
    mir_term draft = {
        .op = MIR_TERM_LOAD_BLOCK,
        .width = 64,
        .count = 2,
        .number = size == MIR_UNKNOWN_SIZE ? 0 : size,
        .args = {constant ? space->constant_memory : load->memory->state, load->address}};
    return mir_intern_term(space->terms, &draft);
}

void mir_poke(mir_memory *memory, mir_cell cell)
{
    mir_space *space = memory->log->space;
    mir_footprint footprint = {cell.extent, cell.reference};
    if (mir_bytes_are_private(space, cell.extent)) {
        mir_set_cell(space->terms, memory->trail, &memory->cells, cell);
        /* Only the cells after it have had to move. */
        const mir_cell *placed = memory->cells.count > CELLS_MOVED_IN_A_STEP
                                     ? mir_cell_in(&memory->cells, cell.extent)
                                     : NULL;
        if (placed)
            mir_spend(space->path->budget,
                      (uint64_t)(memory->cells.items + memory->cells.count - placed) /
                          CELLS_MOVED_IN_A_STEP);
        return;
    }
    if (is_indexed(memory, cell.extent))
        memory->chain = with_cells(memory, footprint, true);
    mir_erase_cells(space->terms, memory->trail, &memory->cells, cell.extent);
    memory->chain = mir_add_store(space, memory->chain, MIR_STORE_WORD, footprint, cell.value);
}

void mir_store_value(mir_memory *memory, const mir_logged_access *store)
{
    mir_terms *terms = memory->log->space->terms;
    for (uint32_t i = 0; i < mir_word_count(store->value); i++) {
        mir_cell cell = {mir_word_extent(terms, store->extent, i * 64), mir_word(store->value, i),
                         store};
        if (store->guard)
            cell.value = mir_select(terms, store->guard, cell.value,
                                    mir_peek(memory, (mir_footprint){cell.extent, NULL}));
        mir_poke(memory, cell);
    }
}

void mir_store_block(mir_memory *memory, const mir_logged_access *store, const mir_term *seed)
{
    mir_space *space = memory->log->space;
    mir_footprint block = {store->extent, store};
    if (store->address->traits & MIR_TRAIT_FRAME)
        memory->chain = with_cells(memory, block, true);
    memory->chain = mir_add_store(space, memory->chain, MIR_STORE_BLOCK, block, seed);
}

void mir_release(mir_memory *memory, mir_extent extent)
{
    mir_space *space = memory->log->space;
    mir_erase_cells(space->terms, memory->trail, &memory->cells, extent);
    memory->chain = mir_add_store(space, memory->chain, MIR_STORE_RELEASE,
                                  (mir_footprint){extent, NULL}, mir_undefined(space->terms, 64));
}
