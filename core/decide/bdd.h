/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Solves a circuit with binary decision diagrams. They stay small for sums, comparisons and shifts,
   where a SAT solver has to learn each carry by itself. Where they grow, the budget runs out. */
#ifndef MIR_DECIDE_BDD_H
#define MIR_DECIDE_BDD_H

#include "core/decide/circuit.h"

/* What puts two inputs next to each other in the order of the variables. */
typedef enum mir_diagram_order {
    MIR_BY_CARRIES,  /* As many carries lie between each and the requirements. */
    MIR_BY_POSITION, /* They are the same bit of their words. */
} mir_diagram_order;

/* Like mir_solve_circuit. It spends at most `limit` of the budget. */
mir_sat_result mir_solve_by_diagrams(mir_circuit *circuit, mir_diagram_order order, int64_t limit,
                                     int64_t *budget);

#endif
