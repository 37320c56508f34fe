/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Circuits for arithmetic on words. A word is an array of wires, least significant first, and is
   never changed once it is made. */
#ifndef MIR_DECIDE_WORDS_H
#define MIR_DECIDE_WORDS_H

#include "core/decide/circuit.h"
#include "core/terms/term.h"

typedef struct mir_wires {
    unsigned width;
    mir_wire *bits;
} mir_wires;

/* To make one, zero it and set the circuit's arena. */
typedef struct mir_word_circuit {
    mir_circuit circuit;
    mir_map carries; /* The carry out of each addition, by its sum and one of its operands. */
} mir_word_circuit;

/* Bits above the 64th are zero. */
mir_wires mir_constant_wires(mir_word_circuit *words, unsigned width, uint64_t value);
mir_wires mir_inverted_wires(mir_word_circuit *words, mir_wires a);
mir_wires mir_joined_wires(mir_word_circuit *words, mir_wires low, mir_wires high);
/* To a width that is at least that of `a`. */
mir_wires mir_extended_wires(mir_word_circuit *words, mir_wires a, unsigned width, mir_wire fill);
mir_wires mir_chosen_wires(mir_word_circuit *words, mir_wire condition, mir_wires if_true,
                           mir_wires if_false);

static inline mir_wires mir_some_wires(mir_wires a, unsigned low, unsigned width)
{
    return (mir_wires){width, a.bits + low};
}

static inline mir_wire mir_top_wire(mir_wires a)
{
    return a.bits[a.width - 1];
}

uint64_t mir_hash_wires(uint64_t hash, mir_wires a);
uint64_t mir_wires_value(const mir_word_circuit *words, mir_wires a);

mir_wire mir_any_wire(mir_word_circuit *words, mir_wires a);
mir_wire mir_wires_equal(mir_word_circuit *words, mir_wires a, mir_wires b);
mir_wire mir_wires_below(mir_word_circuit *words, mir_wires a, mir_wires b);
mir_wire mir_wires_less(mir_word_circuit *words, mir_wires a, mir_wires b);

mir_wires mir_add_wires(mir_word_circuit *words, mir_wires a, mir_wires b, mir_wire carry);
/* About how many full adders mir_multiply_wires would take. */
unsigned mir_product_cost(mir_wires a, mir_wires b);
mir_wires mir_multiply_wires(mir_word_circuit *words, mir_wires a, mir_wires b);
mir_wires mir_divide_wires(mir_word_circuit *words, mir_wires a, mir_wires b, bool is_signed);
/* `op` is a shift or a rotation. */
mir_wires mir_shift_wires(mir_word_circuit *words, mir_op op, mir_wires a, mir_wires count);
/* `op` counts ones or zeros. */
mir_wires mir_count_wires(mir_word_circuit *words, mir_op op, mir_wires a);

/* Sets `outcomes[i]` to whether comparing two floats has the outcome 1 << i. */
void mir_compare_float_wires(mir_word_circuit *words, mir_wires a, mir_wires b, bool no_nans,
                             mir_wire *outcomes);

#endif
