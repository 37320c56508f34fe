/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/values/term.h"

#include "core/values/operation.h"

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

/* A symbol or the frame outranks what might be only an index. */
static const mir_term *root_of(const mir_term *term)
{
    switch (term->op) {
    case MIR_TERM_VARIABLE:
        return term->source == MIR_SOURCE_JOIN ? term->root : term;
    case MIR_TERM_ADD:
    case MIR_TERM_AND:
    case MIR_TERM_OR: {
        const mir_term *left = term->args[0]->root;
        const mir_term *right = term->args[1]->root;
        return !left || (right && right->source > left->source) ? right : left;
    }
    case MIR_TERM_SUBTRACT:
    case MIR_TERM_EXTRACT:
    case MIR_TERM_CONCAT:
    case MIR_TERM_SIGN_EXTEND:
        return term->args[0]->root;
    default:
        return NULL;
    }
}

static void complete(mir_term *term, bool big_endian)
{
    if (term->op != MIR_TERM_VARIABLE)
        term->invariant = term->op != MIR_TERM_UNDEFINED;
    for (unsigned i = 0; i < term->count; i++)
        term->invariant &= term->args[i]->invariant;
    term->root = root_of(term);
    for (int s = 0; s < MIR_SAMPLES; s++) {
        mir_bits args[3] = {{0, 0}, {0, 0}, {0, 0}};
        for (unsigned i = 0; i < term->count; i++)
            args[i] = term->args[i]->samples[s];
        term->samples[s] = mir_operate(term, args, (uint64_t)s, big_endian);
    }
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
            known->args[1] == draft->args[1] && known->args[2] == draft->args[2])
            return known;
    }
    mir_term *term = MIR_NEW_RAW(terms->arena, mir_term, 1);
    *term = *draft;
    term->hash = hash;
    term->id = ++terms->count;
    complete(term, terms->big_endian);
    terms->table[index] = term;
    return term;
}

const mir_term *mir_constant(mir_terms *terms, unsigned width, uint64_t value)
{
    value &= mir_mask(width);
    const mir_term **recent = &terms->constants[(value + (value >> 6) + width * 3) % MIR_RECENT];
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

const mir_term *mir_variable(mir_terms *terms, unsigned width, uint64_t name, mir_source source,
                             uint32_t detail)
{
    mir_term draft = {.op = MIR_TERM_VARIABLE,
                      .width = width,
                      .number = mir_mix(name, source),
                      .source = source,
                      .detail = detail};
    return mir_intern_term(terms, &draft);
}
