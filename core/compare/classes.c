/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/compare/classes.h"

enum { FACTS_SEARCHED = 16, EXACT_CHANGES = 3 };

typedef struct mir_class {
    uint32_t inputs; /* Where its value on each path is listed. */
    uint8_t width;
    bool in[2]; /* Whether each version has a piece in it. */
    bool has_undefined;
    bool nonnegative; /* Known only where a pass may have relied on it. */
    uint64_t name;
    /* Its value is the low part of another class's, or that value extended. */
    uint32_t source;
    mir_fill fill;
    uint8_t shared_bits; /* If not 0, only this many low bits are those of the source. */
    const mir_term *result;
} class;

typedef struct mir_piece {
    uint32_t class;
    uint8_t width;
} piece;

/* The bits that have not been zero at a loop header, and how often they have changed. */
typedef struct zero_history {
    uint64_t ones;
    unsigned changes;
} zero_history;

/* The widest piece that each register in use can hold alone. */
static unsigned unit_of(const mir_walk *walk)
{
    const mir_machine *machine = mir_walk_machine(walk);
    unsigned unit = machine->word_size && machine->word_size < 8 ? machine->word_size : 8;
    bool is_allocated = walk->functions[MIR_NEW]->properties & MIR_NO_VREGS;
    for (uint32_t i = 0; is_allocated && unit == 8 && i < machine->register_count; i++)
        if (machine->registers[i].size == 4 && !machine->registers[i].flags && walk->involved[i])
            unit = 4;
    return unit * 8;
}

void mir_open_partition(mir_partition *partition, mir_walk *walk, const mir_point *point,
                        const mir_snapshot *const *incoming, unsigned path_count)
{
    partition->walk = walk;
    partition->point = point;
    partition->incoming = incoming;
    partition->path_count = path_count;
    if (!partition->unit)
        partition->unit = unit_of(walk);
    partition->inputs.count = partition->classes.count = partition->pieces.count = 0;
    partition->next_piece = 0;
    mir_map_clear(&partition->classes_by_hash);
}

static mir_terms *terms_of(const mir_partition *partition)
{
    return &partition->walk->environment.terms;
}

static const mir_term *const *inputs_of(const mir_partition *partition, const class *of)
{
    return partition->inputs.items + of->inputs;
}

static bool refines_on_path(const mir_partition *partition, unsigned path, const mir_term *old,
                            const mir_term *new)
{
    mir_environment *environment = &partition->walk->environment;
    environment->path.facts = partition->incoming[path]->facts;
    return old == new || mir_refines(&environment->path, old,
                                     mir_extract(&environment->terms, new, 0, old->width));
}

/* Whether, on every path, the low bits of `new` will do for `old`. */
static bool stands_for(const mir_partition *partition, const mir_term *const *old,
                       const mir_term *const *new)
{
    for (unsigned e = 0; e < partition->path_count; e++)
        if (!mir_samples_agree(old[e], new[e]))
            return false;
    for (unsigned e = 0; e < partition->path_count; e++)
        if (!refines_on_path(partition, e, old[e], new[e]))
            return false;
    return true;
}

/* The bits of a term below those that no input defines. */
static unsigned defined_width(const mir_term *term)
{
    if (term->op == MIR_TERM_CONCAT && term->may_be_undefined) {
        unsigned high = defined_width(term->args[1]);
        return high ? term->args[0]->width + high : defined_width(term->args[0]);
    }
    return mir_is_undefined(term) ? 0 : term->width;
}

static bool are_equal(const mir_partition *partition, const mir_term *const *a,
                      const mir_term *const *b, bool has_undefined)
{
    return memcmp(a, b, partition->path_count * sizeof(const mir_term *)) == 0 ||
           (stands_for(partition, a, b) && (!has_undefined || stands_for(partition, b, a)));
}

void mir_add_piece(mir_partition *partition, int side, uint64_t name)
{
    mir_arena *arena = partition->walk->arena;
    uint32_t first = partition->inputs.count - partition->path_count;
    const mir_term **inputs = partition->inputs.items + first;
    uint8_t width = inputs[0]->width;
    /* High bytes that no path defines are left out, since nothing has to hold them. */
    class draft = {.inputs = first, .width = 8, .name = name * 2 + side, .source = MIR_NONE};
    for (unsigned e = 0; e < partition->path_count; e++)
        if (defined_width(inputs[e]) > draft.width)
            draft.width = (defined_width(inputs[e]) + 7) / 8 * 8;
    draft.width = draft.width < width ? draft.width : width;
    uint64_t hash = draft.width;
    for (unsigned e = 0; e < partition->path_count; e++) {
        inputs[e] = mir_extract(terms_of(partition), inputs[e], 0, draft.width);
        mir_bits sample = inputs[e]->sample;
        draft.has_undefined |= inputs[e]->may_be_undefined;
        hash = (hash ^ hash >> 31) * 0x9e3779b97f4a7c15ULL + (sample.value | sample.undefined) * 3 +
               sample.undefined;
    }
    for (;; hash++) {
        mir_map_value *slot = mir_map_at(arena, &partition->classes_by_hash, hash);
        if (!slot->number) {
            *MIR_PUSH(arena, &partition->classes) = draft;
            slot->number = partition->classes.count;
        } else {
            const class *known = &partition->classes.items[slot->number - 1];
            if (known->width != draft.width ||
                !are_equal(partition, inputs_of(partition, known), inputs,
                           known->has_undefined || draft.has_undefined))
                continue;
            partition->inputs.count = first;
        }
        partition->classes.items[slot->number - 1].in[side] = true;
        *MIR_PUSH(arena, &partition->pieces) = (piece){(uint32_t)slot->number - 1, width};
        return;
    }
}

static bool sample_is_extension(const mir_term *term, unsigned width, mir_fill fill)
{
    uint64_t low = term->sample.value & mir_mask(width);
    uint64_t extended = fill == MIR_FILL_SIGN ? (uint64_t)mir_signed(low, width) : low;
    return term->sample.undefined || (extended & mir_mask(term->width)) == term->sample.value;
}

static bool is_extension(const mir_partition *partition, const class *wide, unsigned width,
                         mir_fill fill)
{
    mir_terms *terms = terms_of(partition);
    mir_path *path = &partition->walk->environment.path;
    const mir_term *const *inputs = inputs_of(partition, wide);
    for (unsigned e = 0; e < partition->path_count; e++)
        if (!sample_is_extension(inputs[e], width, fill))
            return false;
    for (unsigned e = 0; e < partition->path_count; e++) {
        const mir_term *extended =
            mir_resize(terms, mir_extract(terms, inputs[e], 0, width), wide->width, fill);
        path->facts = partition->incoming[e]->facts;
        if (!mir_is_undefined(inputs[e]) && !mir_readily_refines(path, extended, inputs[e]))
            return false;
    }
    return true;
}

static bool derives_from(const mir_partition *partition, uint32_t index, uint32_t ancestor)
{
    while (index != MIR_NONE && index != ancestor)
        index = partition->classes.items[index].source;
    return index == ancestor;
}

static bool has_one_value(const mir_partition *partition, const class *of)
{
    const mir_term *const *inputs = inputs_of(partition, of);
    for (unsigned e = 1; e < partition->path_count; e++)
        if (inputs[e] != inputs[0])
            return false;
    return true;
}

/* A value looks live in full if it is copied in full, though only part of the copy is read. Once
   the copy is gone, the new version needs only that part. */
static void find_partial_holders(mir_partition *partition, uint32_t index)
{
    class *classes = partition->classes.items;
    for (uint32_t i = 0; i < partition->classes.count; i++) {
        class *new = &classes[i];
        if (!new->in[MIR_OLD] && new->source == MIR_NONE &&
            !new->has_undefined &&new->width < classes[index].width &&
            stands_for(partition, inputs_of(partition, new), inputs_of(partition, &classes[index])))
            new->source = index;
    }
}

static bool low_bits_agree(const mir_partition *partition, const class *old, const class *new,
                           unsigned bits)
{
    const mir_term *const *inputs[] = {inputs_of(partition, old), inputs_of(partition, new)};
    for (unsigned e = 0; e < partition->path_count; e++)
        if ((inputs[MIR_OLD][e]->sample.value ^ inputs[MIR_NEW][e]->sample.value) &
            ~inputs[MIR_OLD][e]->sample.undefined & mir_mask(bits))
            return false;
    for (unsigned e = 0; e < partition->path_count; e++)
        if (!refines_on_path(partition, e,
                             mir_extract(terms_of(partition), inputs[MIR_OLD][e], 0, bits),
                             inputs[MIR_NEW][e]))
            return false;
    return true;
}

/* A pass may drop an extension whose upper bits are computed with, but never seen. */
static void find_low_part_holders(mir_partition *partition, uint32_t index)
{
    class *classes = partition->classes.items;
    for (uint32_t i = 0; i < partition->classes.count; i++) {
        class *new = &classes[i];
        for (unsigned bits = 32; bits >= 8 && !new->in[MIR_OLD] && new->source == MIR_NONE;
             bits /= 2) {
            if (bits < new->width && bits <= classes[index].width &&low_bits_agree(
                                                 partition, &classes[index], new, bits)) {
                new->source = index;
                new->shared_bits = (uint8_t)bits;
            }
        }
    }
}

/* Finds the other places where the new version holds a value of the old one's. */
static void find_holders(mir_partition *partition, uint32_t index)
{
    class *classes = partition->classes.items;
    class *old = &classes[index];
    bool held = old->in[MIR_NEW];
    uint32_t shared = MIR_NONE;
    if (held && !old->has_undefined && old->width == partition->unit)
        return;
    mir_spend(&partition->walk->environment.budget, partition->classes.count / 64);
    for (uint32_t i = 0; i < partition->classes.count; i++) {
        class *new = &classes[i];
        if (i == index || !new->in[MIR_NEW] || new->width < old->width ||
            (new->width == old->width && !old->has_undefined) ||
            !stands_for(partition, inputs_of(partition, old), inputs_of(partition, new)))
            continue;
        if (new->in[MIR_OLD] || new->source != MIR_NONE || has_one_value(partition, new)) {
            if (shared == MIR_NONE && !derives_from(partition, i, index))
                shared = i;
            continue;
        }
        new->source = index;
        held = true;
        if (new->width == old->width)
            continue;
        bool zero = is_extension(partition, new, old->width, MIR_FILL_ZERO);
        bool sign = is_extension(partition, new, old->width, MIR_FILL_SIGN);
        if (zero || sign)
            new->fill = zero ? MIR_FILL_ZERO : MIR_FILL_SIGN;
        old->nonnegative |= zero && sign && !old->has_undefined;
    }
    if (shared != MIR_NONE && (!held || !old->has_undefined))
        old->source = shared;
    else if (held)
        old->in[MIR_NEW] = true;
    else
        find_partial_holders(partition, index);
}

void mir_link_classes(mir_partition *partition)
{
    for (unsigned width = partition->unit; width > 0; width -= 8)
        for (uint32_t i = 0; i < partition->classes.count; i++)
            if (partition->classes.items[i].width == width &&
                partition->classes.items[i].in[MIR_OLD])
                find_holders(partition, i);
    for (uint32_t i = 0; partition->walk->is_thorough && i < partition->classes.count; i++)
        if (!partition->classes.items[i].in[MIR_NEW] && partition->classes.items[i].in[MIR_OLD] &&
            partition->classes.items[i].source == MIR_NONE)
            find_low_part_holders(partition, i);
}

/* The only value that any path defines it with, or null. Round a loop, a value that varies may be
   that of an earlier turn. */
static const mir_term *only_value(const mir_partition *partition, const class *of)
{
    const mir_term *const *inputs = inputs_of(partition, of);
    const mir_term *only = inputs[0];
    for (unsigned e = 1; e < partition->path_count; e++) {
        if (mir_is_undefined(only))
            only = inputs[e];
        else if (inputs[e] != only && !mir_is_undefined(inputs[e]))
            return NULL;
    }
    return partition->point->is_loop_header && (only->traits & MIR_TRAIT_VARYING) ? NULL : only;
}

static const mir_term *new_variable(const mir_partition *partition, const class *of)
{
    const mir_space *space = &partition->walk->environment.space;
    const mir_term *const *inputs = inputs_of(partition, of);
    const mir_term *root = of->width == space->address_width ? mir_root_of(space, inputs[0]) : NULL;
    unsigned traits = MIR_TRAIT_VARYING;
    for (unsigned e = 0; e < partition->path_count; e++) {
        traits |= inputs[e]->traits;
        if (e && root && mir_root_of(space, inputs[e]) != root)
            root = NULL;
    }
    mir_term draft = {.op = MIR_TERM_VARIABLE,
                      .width = of->width - of->nonnegative,
                      .traits = traits,
                      .source = MIR_SOURCE_JOIN,
                      .number = mir_mix(of->name + (root ? root->id : 0), partition->point->id),
                      .origin = root};
    return mir_resize(space->terms, mir_intern_term(space->terms, &draft), of->width,
                      MIR_FILL_ZERO);
}

/* The constant that a path has found a term to be, or the term. */
static const mir_term *tested_value(const mir_fact *fact, const mir_term *term)
{
    for (int age = 0; fact && age < FACTS_SEARCHED; age++, fact = fact->earlier)
        if (fact->condition->op == MIR_TERM_EQUAL && fact->condition->args[0] == term &&
            mir_is_constant(fact->condition->args[1]) && !term->may_be_undefined)
            return fact->condition->args[1];
    return term;
}

/* The constant that it is on every path, or null. */
static const mir_term *only_constant(const mir_partition *partition, const class *of)
{
    const mir_term *const *inputs = inputs_of(partition, of);
    const mir_term *only = tested_value(partition->incoming[0]->facts, inputs[0]);
    for (unsigned e = 1; mir_is_constant(only) && e < partition->path_count; e++)
        if (tested_value(partition->incoming[e]->facts, inputs[e]) != only)
            return NULL;
    return mir_is_constant(only) ? only : NULL;
}

/* The bits that are zero on every path. A counter would lose one with each turn of its loop, so
   after a few changes it keeps only those above a byte, a halfword or a word. */
static uint64_t common_zeros(mir_partition *partition, const class *of)
{
    uint64_t zeros = mir_mask(of->width);
    for (unsigned e = 0; zeros && e < partition->path_count; e++)
        zeros &= mir_known_zeros(inputs_of(partition, of)[e]);
    if (!partition->point->is_loop_header)
        return zeros;
    mir_arena *arena = partition->walk->arena;
    mir_map_value *slot =
        mir_map_at(arena, &partition->zero_histories, mir_mix(of->name, partition->point->id));
    if (!slot->pointer)
        slot->pointer = MIR_NEW(arena, zero_history, 1);
    zero_history *history = slot->pointer;
    uint64_t ones = (~zeros & mir_mask(of->width)) | history->ones;
    if (ones != history->ones && ++history->changes > EXACT_CHANGES) {
        unsigned bits = 8;
        while (ones & ~mir_mask(bits))
            bits *= 2;
        ones = mir_mask(bits) & ~((ones & -ones) - 1);
    }
    history->ones = ones;
    return ~ones & mir_mask(of->width);
}

/* A new variable, with the zeros or copies of the sign that it has on every path. */
static const mir_term *with_known_bits(mir_partition *partition, const class *of)
{
    mir_terms *terms = terms_of(partition);
    const mir_term *term = partition->walk->is_thorough ? only_constant(partition, of) : NULL;
    if (term)
        return term;
    term = new_variable(partition, of);
    if (!partition->walk->is_thorough || of->has_undefined)
        return term;
    uint64_t zeros = common_zeros(partition, of);
    /* A pointer keeps its alignment, in a form that still shows what it points into. */
    if ((term->traits & MIR_TRAIT_FRAME) || term->origin) {
        zeros &= ~(zeros + 1) & mir_mask(of->width / 2);
        return !(partition->walk->functions[MIR_NEW]->properties & MIR_NO_VREGS)
                   ? mir_apply(terms, MIR_TERM_AND, term, mir_constant(terms, of->width, ~zeros))
                   : term;
    }
    if (zeros)
        term = mir_apply(terms, MIR_TERM_AND, term, mir_constant(terms, of->width, ~zeros));
    for (unsigned bits = 1; bits < of->width; bits = bits == 1 ? 8 : bits * 2)
        if (!(zeros >> (of->width - 1)) && is_extension(partition, of, bits, MIR_FILL_SIGN))
            return mir_resize(terms, mir_extract(terms, term, 0, bits), of->width, MIR_FILL_SIGN);
    return term;
}

static const mir_term *result_of(mir_partition *partition, class *of)
{
    mir_terms *terms = terms_of(partition);
    if (of->result)
        return of->result;
    if (has_one_value(partition, of))
        return of->result = inputs_of(partition, of)[0];
    if (of->source == MIR_NONE) {
        /* What is held nowhere can only be worked out afresh, so it is the same on every path. */
        const mir_term *only = of->in[MIR_NEW] ? NULL : only_value(partition, of);
        return of->result = only ? only : with_known_bits(partition, of);
    }
    const mir_term *source = result_of(partition, &partition->classes.items[of->source]);
    if (of->shared_bits)
        source = mir_extract(terms, source, 0, of->shared_bits);
    if (source->width >= of->width || of->fill != MIR_FILL_UNDEFINED)
        return of->result = mir_resize(terms, source, of->width, of->fill);
    return of->result = mir_concat(terms, source,
                                   mir_extract(terms, new_variable(partition, of), source->width,
                                               of->width - source->width));
}

const mir_term *mir_next_joined_piece(mir_partition *partition, bool *is_related)
{
    piece next = partition->pieces.items[partition->next_piece++];
    class *of = &partition->classes.items[next.class];
    *is_related = of->in[MIR_OLD] || of->source != MIR_NONE || has_one_value(partition, of);
    return mir_resize(terms_of(partition), result_of(partition, of), next.width,
                      MIR_FILL_UNDEFINED);
}
