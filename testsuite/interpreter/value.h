/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The interpreter's values, and the operations on one lane of them. */
#ifndef MIR_TESTSUITE_INTERPRETER_VALUE_H
#define MIR_TESTSUITE_INTERPRETER_VALUE_H

#include "core/ir/machine.h"

/* Arenas align to 8 bytes. */
typedef unsigned __int128 wide __attribute__((aligned(8)));

enum { SCALAR_BITS = 128, VALUE_BITS = 2 * SCALAR_BITS };

/* An undefined bit still holds 0 or 1, so a run is always one that a machine could make. The mask
   may include bits that do not depend on anything undefined, but it never leaves one out. */
typedef struct scalar {
    wide bits, undefined;
} scalar;

typedef struct value {
    scalar halves[2];
} value;

static inline wide ones(unsigned width)
{
    return width >= SCALAR_BITS ? ~(wide)0 : ((wide)1 << width) - 1;
}

/* A field lies within one half. */
static inline scalar field_of(const value *whole, unsigned position, unsigned width)
{
    const scalar *half = &whole->halves[position / SCALAR_BITS];
    position %= SCALAR_BITS;
    return (scalar){half->bits >> position & ones(width),
                    half->undefined >> position & ones(width)};
}

static inline void set_field(value *whole, unsigned position, unsigned width, scalar part)
{
    scalar *half = &whole->halves[position / SCALAR_BITS];
    position %= SCALAR_BITS;
    wide mask = ones(width) << position;
    half->bits = (half->bits & ~mask) | (part.bits << position & mask);
    half->undefined = (half->undefined & ~mask) | (part.undefined << position & mask);
}

void copy_bits(value *to, unsigned to_position, const value *from, unsigned from_position,
               unsigned width);

typedef struct operation {
    mir_code code;
    const mir_machine *machine;
    const mir_mode *mode, *operand_mode; /* Of one lane of the result and of the first operand. */
    scalar operands[3];
    wide junk; /* What the bits that it leaves undefined hold. */
    /* Set by compute. */
    bool faults, may_fault, overflows, out_of_range, unsupported;
} operation;

scalar compute(operation *task);

/* A condition code records how two operands of this mode compare. */
scalar condition_code(const mir_mode *mode, scalar left, scalar right);
/* One bit: whether the comparison `code` holds for a condition code. */
scalar test_condition(mir_code code, scalar condition);

#endif
