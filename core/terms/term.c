/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/terms/term.h"

#include "core/terms/operation.h"

static uint32_t hash_term(const mir_term *term)
{
    uint64_t hash = term->number * 0x9e3779b97f4a7c15ULL + (term->op | (unsigned)term->width << 8);
    for (unsigned i = 0; i < term->count; i++)
        hash = (hash ^ hash >> 29) * 0xd6e8feb86659fd93ULL + term->args[i]->id;
    return (uint32_t)(((hash ^ hash >> 32) * 0x2545f4914f6cdd1dULL) >> 32);
}

void mir_reserve_terms(mir_terms *terms, uint32_t count)
{
    uint32_t capacity = terms->capacity ? terms->capacity : 256;
    for (; capacity / 2 <= count; capacity *= capacity < 4096 ? 4 : 2)
        if (capacity >> 31)
            mir_arena_exhausted(terms->arena);
    if (capacity == terms->capacity)
        return;
    const mir_term **table = MIR_NEW(terms->arena, const mir_term *, capacity);
    for (uint32_t i = 0; i < terms->capacity; i++) {
        if (!terms->table[i])
            continue;
        uint32_t index = terms->table[i]->hash & (capacity - 1);
        while (table[index])
            index = (index + 1) & (capacity - 1);
        table[index] = terms->table[i];
    }
    mir_discard(terms->arena, (const void *)terms->table,
                terms->capacity * sizeof(const mir_term *));
    terms->table = table;
    terms->capacity = capacity;
}

static bool passes_on_pointer(const mir_term *term, unsigned argument)
{
    switch (term->op) {
    case MIR_TERM_LOAD:
    case MIR_TERM_LOAD_BLOCK:
    case MIR_TERM_FLAGS:
    case MIR_TERM_FLOAT_FLAGS:
        return false;
    case MIR_TERM_SELECT:
        return argument > 0;
    default:
        return term->width > 1;
    }
}

static uint8_t traits_of(const mir_term *draft)
{
    unsigned traits = draft->traits;
    for (unsigned i = 0; i < draft->count; i++) {
        unsigned inherited = draft->args[i]->traits;
        if (inherited & MIR_TRAIT_FRAME && !passes_on_pointer(draft, i))
            inherited &= ~MIR_TRAIT_FRAME;
        traits |= inherited;
    }
    return (uint8_t)traits;
}

static unsigned weight_in_sum(const mir_term *term)
{
    return term->summands > MIR_MAX_SUMMANDS ? 1 : term->summands;
}

static void derive(mir_term *term, bool big_endian)
{
    term->traits = traits_of(term);
    term->may_be_undefined |= term->op == MIR_TERM_UNDEFINED;
    term->floating = term->op > MIR_TERM_PAIR;
    mir_operands operands = {0};
    for (unsigned i = 0; i < term->count; i++) {
        const mir_term *arg = term->args[i];
        term->may_be_undefined |= arg->may_be_undefined;
        term->floating |= arg->floating;
        operands.low[i] = arg->sample;
        if (arg->op == MIR_TERM_PAIR) {
            operands.low[i] = arg->args[0]->sample;
            operands.high[i] = arg->args[1]->sample;
        }
    }
    if (term->op == MIR_TERM_LOAD || term->op == MIR_TERM_LOAD_BLOCK)
        term->may_be_undefined = term->args[1]->may_be_undefined;
    if (term->op == MIR_TERM_DIFFERS || mir_is_store(term))
        term->may_be_undefined = term->floating = false;
    if (term->op == MIR_TERM_ADD || term->op == MIR_TERM_SUBTRACT)
        term->summands = (uint8_t)(weight_in_sum(term->args[0]) + weight_in_sum(term->args[1]));
    else
        term->summands = !mir_is_constant(term);
    term->sample = mir_operate(term, &operands, 0, big_endian);
}

const mir_term *mir_intern_term(mir_terms *terms, const mir_term *draft)
{
    if (terms->count * 2 >= terms->capacity)
        mir_reserve_terms(terms, terms->count);
    uint32_t hash = hash_term(draft);
    uint32_t index = hash & (terms->capacity - 1);
    for (const mir_term *known; (known = terms->table[index]);
         index = (index + 1) & (terms->capacity - 1)) {
        if (known->hash == hash && known->op == draft->op && known->width == draft->width &&
            known->number == draft->number && known->args[0] == draft->args[0] &&
            known->args[1] == draft->args[1] && known->args[2] == draft->args[2] &&
            ((draft->op != MIR_TERM_VARIABLE && draft->op != MIR_TERM_OPAQUE) ||
             known->traits == traits_of(draft)))
            return known;
    }
    mir_term *term = MIR_NEW_RAW(terms->arena, mir_term, 1);
    *term = *draft;
    term->hash = hash;
    term->id = ++terms->count;
    derive(term, terms->big_endian);
    terms->table[index] = term;
    return term;
}

const mir_term *mir_constant(mir_terms *terms, unsigned width, uint64_t value)
{
    value &= mir_mask(width);
    const mir_term **recent =
        &terms->constants[(value + (value >> 6) + width * 3) % MIR_RECENT_TERMS];
    if (*recent && (*recent)->number == value && (*recent)->width == width)
        return *recent;
    mir_term draft = {.op = MIR_TERM_CONSTANT, .width = width, .number = value};
    return *recent = mir_intern_term(terms, &draft);
}

const mir_term *mir_undefined(mir_terms *terms, unsigned width)
{
    if (!terms->undefined[width]) {
        mir_term draft = {.op = MIR_TERM_UNDEFINED, .width = width};
        terms->undefined[width] = mir_intern_term(terms, &draft);
    }
    return terms->undefined[width];
}
