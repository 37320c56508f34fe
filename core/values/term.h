/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Terms: symbolic values of 1 to 64 bits.

   Terms are interned and lightly normalised, so values that were only moved about, cut up or put
   together again are the same pointer. Each term also carries its value in two fixed scenarios,
   its *samples*. They are a fingerprint that survives rewritten arithmetic; values/trial.h looks
   harder where that is not enough. */
#ifndef MIR_VALUES_TERM_H
#define MIR_VALUES_TERM_H

#include "core/ir/expr.h"

typedef enum mir_op {
    MIR_TERM_CONSTANT, /* `number`. */
    MIR_TERM_UNDEFINED,
    MIR_TERM_VARIABLE,  /* Named by `number`. */
    MIR_TERM_LOAD,      /* From the memory named by the first argument, at the second. */
    MIR_TERM_OPAQUE,    /* Some function of the arguments, named by `number`. */
    MIR_TERM_SYMMETRIC, /* The same, where the order of the two does not matter. */
    MIR_TERM_EXTRACT,   /* From bit `number` up. */
    MIR_TERM_CONCAT,    /* Low part, high part. */
    MIR_TERM_SIGN_EXTEND,
    MIR_TERM_ADD,
    MIR_TERM_MULTIPLY,
    MIR_TERM_MULTIPLY_HIGH, /* Unsigned. */
    MIR_TERM_AND,
    MIR_TERM_OR,
    MIR_TERM_XOR,
    MIR_TERM_EQUAL, /* The last of those that commute. */
    MIR_TERM_LESS,
    MIR_TERM_BELOW,
    MIR_TERM_SUBTRACT,
    MIR_TERM_DIVIDE,
    MIR_TERM_DIVIDE_UNSIGNED,
    MIR_TERM_SHIFT_LEFT, /* Counts are taken modulo the width. */
    MIR_TERM_SHIFT_RIGHT,
    MIR_TERM_SHIFT_RIGHT_SIGNED,
    MIR_TERM_ROTATE_LEFT,
    MIR_TERM_BYTE_SWAP,
    MIR_TERM_COUNT_ONES,
    MIR_TERM_LEADING_ZEROS,
    MIR_TERM_TRAILING_ZEROS,
    MIR_TERM_SELECT,  /* Condition, if true, if false. */
    MIR_TERM_FLAGS,   /* The condition codes of comparing two values: see MIR_FLAG_. */
    MIR_TERM_CONVERT, /* Between floating formats: see mir_conversion. */
} mir_op;

/* Bit numbers in a value of condition codes. */
enum { MIR_FLAG_EQUAL, MIR_FLAG_LESS, MIR_FLAG_BELOW, MIR_FLAG_UNORDERED, MIR_FLAGS_WIDTH = 32 };

/* The `number` of a conversion: the precisions in bits, and which word of the result it is. */
static inline uint64_t mir_conversion(unsigned from, unsigned to, unsigned word)
{
    return from | to << 8 | word << 16;
}

/* What a variable stands for. */
typedef enum mir_source {
    MIR_SOURCE_NONE,
    MIR_SOURCE_ENTRY,  /* Register `detail` on entry. */
    MIR_SOURCE_RESULT, /* What insn `detail` gave. */
    MIR_SOURCE_SYMBOL, /* The address that `origin` names. */
    MIR_SOURCE_FRAME,  /* Register `detail` on entry, which points into the stack. */
    MIR_SOURCE_JOIN,   /* Whatever reached the start of block `detail`. */
    MIR_SOURCE_MEMORY, /* A state of memory. */
} mir_source;

enum { MIR_SAMPLES = 2, MIR_RECENT = 128 };

/* A concrete value. The bits in `undefined` hold garbage. */
typedef struct mir_bits {
    uint64_t value, undefined;
} mir_bits;

typedef struct mir_term {
    uint8_t op; /* mir_op */
    uint8_t width;
    uint8_t count;
    uint8_t source : 7; /* mir_source */
    bool invariant : 1; /* It has one value throughout the function. */
    uint32_t id;        /* Above the ids of its arguments. */
    uint64_t number;
    const struct mir_term *args[3];
    mir_bits samples[MIR_SAMPLES];
    /* The variable that it is probably an offset from, if it is an address. */
    const struct mir_term *root;
    const mir_expr *origin; /* Of a symbol or an opaque operation. */
    uint32_t detail;
    uint32_t hash;
} mir_term;

/* To make one, zero it and set the first two members. */
typedef struct mir_terms {
    mir_arena *arena;
    bool big_endian;
    const mir_term **table;
    uint32_t count, capacity;
    const mir_term *undefined[65];
    /* The latest constants and offset sums, by a cheap hash. Most addresses are one of these. */
    const mir_term *constants[MIR_RECENT], *sums[MIR_RECENT];
} mir_terms;

static inline bool mir_is_constant(const mir_term *term)
{
    return term->op == MIR_TERM_CONSTANT;
}

static inline bool mir_has_undefined(const mir_term *term)
{
    return (term->samples[0].undefined | term->samples[1].undefined) != 0;
}

/* Whether each sample has undefined bits, and not just one of them. */
static inline bool mir_always_undefined(const mir_term *term)
{
    return term->samples[0].undefined && term->samples[1].undefined;
}

/* Whether the low bits of `new` match `old` in both samples, wherever `old` is defined. */
static inline bool mir_samples_match(const mir_term *old, const mir_term *new)
{
    uint64_t differing = 0;
    for (int s = 0; s < MIR_SAMPLES; s++)
        differing |= (old->samples[s].value ^ new->samples[s].value) & ~old->samples[s].undefined;
    return (differing & mir_mask(old->width)) == 0;
}

/* Makes room for this many terms in all, which is quicker than growing to it. */
void mir_reserve_terms(mir_terms *terms, uint32_t count);

/* Interns `draft` as it is. It gives op, width, count, number and args; for a variable also
   source, invariant and root; and origin and detail, which are kept from the first draft. */
const mir_term *mir_intern_term(mir_terms *terms, const mir_term *draft);

const mir_term *mir_constant(mir_terms *terms, unsigned width, uint64_t value);
const mir_term *mir_undefined(mir_terms *terms, unsigned width);
const mir_term *mir_variable(mir_terms *terms, unsigned width, uint64_t name, mir_source source,
                             uint32_t detail);

#endif
