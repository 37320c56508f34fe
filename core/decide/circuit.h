/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Boolean circuits: an and-inverter graph that also has gates for exclusive or, majority and
   choice. Gates are hashed by structure and simplified as they are made, so that many equal
   functions are the same wire. Only the gates that a requirement depends on reach the SAT solver.
 */
#ifndef MIR_DECIDE_CIRCUIT_H
#define MIR_DECIDE_CIRCUIT_H

#include "core/decide/sat.h"
#include "core/support/map.h"

/* Twice the index of a gate, plus one if it is inverted. */
typedef uint32_t mir_wire;

enum { MIR_WIRE_FALSE, MIR_WIRE_TRUE };

enum { MIR_GATE_INPUT, MIR_GATE_AND, MIR_GATE_XOR, MIR_GATE_MAJORITY, MIR_GATE_MUX };

typedef struct mir_gate {
    mir_wire inputs[3]; /* Earlier gates. Those that it lacks are 0. */
    uint8_t kind;
    uint8_t position;    /* Of an input: which bit of its word it is. */
    bool value;          /* For the preferred inputs, or for those of the latest solution. */
    mir_literal literal; /* In the solver, or 0. */
} mir_gate;

/* To make one, zero it and set `arena`. */
typedef struct mir_circuit {
    mir_arena *arena;
    MIR_LIST(mir_gate) gates;
    uint32_t *table; /* Indexes of gates, by a hash. */
    uint32_t table_size;
    MIR_LIST(mir_wire) required;
    mir_sat *sat;
    uint32_t sat_capacity, encoded_requirements;
} mir_circuit;

/* A solution keeps the preferred value where it can. */
mir_wire mir_new_input(mir_circuit *circuit, unsigned position, bool preferred);
mir_wire mir_and(mir_circuit *circuit, mir_wire a, mir_wire b);
mir_wire mir_xor(mir_circuit *circuit, mir_wire a, mir_wire b);
mir_wire mir_majority(mir_circuit *circuit, mir_wire a, mir_wire b, mir_wire c);
mir_wire mir_mux(mir_circuit *circuit, mir_wire condition, mir_wire if_true, mir_wire if_false);

static inline mir_wire mir_or(mir_circuit *circuit, mir_wire a, mir_wire b)
{
    return mir_and(circuit, a ^ 1, b ^ 1) ^ 1;
}

static inline bool mir_wire_value(const mir_circuit *circuit, mir_wire wire)
{
    return wire <= MIR_WIRE_TRUE ? wire : circuit->gates.items[wire / 2].value != (wire & 1);
}

void mir_require(mir_circuit *circuit, mir_wire wire);
/* The answer if it takes no search: a requirement is false, or the present values meet them all. */
mir_sat_result mir_check_requirements(const mir_circuit *circuit);
/* Otherwise this looks for inputs that meet them. More may be required afterwards. */
mir_sat_result mir_solve_circuit(mir_circuit *circuit, int64_t *budget);
/* Works out the value of each gate from those of the inputs. */
void mir_update_gates(mir_circuit *circuit);

#endif
