/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Bit-blasting: turns terms into a circuit, with one wire for each bit and one for whether it is
   undefined. Loads, opaque and floating operations, and costly products and quotients are unknown
   functions. That equal arguments give equal results is required only once a solution breaks it. */
#ifndef MIR_DECIDE_BLAST_H
#define MIR_DECIDE_BLAST_H

#include "core/decide/model.h"
#include "core/decide/words.h"

typedef struct mir_blasted {
    const mir_term *term;
    const mir_term *memory; /* If not null, a load of whole bytes reads this state instead. */
    mir_wires value;
    mir_wires undefined; /* No bits if the term is always defined. */
    uint64_t preferred;  /* The value that a solution should keep if it can. */
    bool is_cut;         /* It stands for any value, and its arguments are not looked at. */
    bool is_unknown;     /* Derived: its wires are not computed from those of its arguments. */
} mir_blasted;

/* One use of an unknown function. */
typedef struct mir_application {
    const mir_term *term;
    mir_wires arguments, result;
    mir_wires address; /* Of a load, whose `arguments` are the state of memory. */
} mir_application;

/* To make one, zero it and set the circuit's arena, `big_endian` and `adder_limit`. */
typedef struct mir_blaster {
    mir_word_circuit words;
    bool big_endian;
    unsigned adder_limit; /* A product or quotient that takes more full adders is unknown. */
    mir_map terms;        /* mir_blasted, by id. */
    mir_map results;      /* The wires of applications and of bytes of memory, by a hash. */
    MIR_LIST(mir_application) applications;
    MIR_LIST(const mir_blasted *) placed;
} mir_blaster;

/* Fills in the wires. Unless the term is cut, its arguments have been blasted. */
void mir_blast(mir_blaster *blaster, mir_blasted *blasted);

static inline const mir_blasted *mir_blasted_term(const mir_blaster *blaster, const mir_term *term)
{
    return mir_map_get(&blaster->terms, term->id).constant;
}

/* Requires what the latest solution breaks: congruences, and that a placed variable is not zero.
   False if it breaks nothing. */
bool mir_refine(mir_blaster *blaster);

#endif
