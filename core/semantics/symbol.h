/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The addresses of symbols and labels. */
#ifndef MIR_SEMANTICS_SYMBOL_H
#define MIR_SEMANTICS_SYMBOL_H

#include "core/semantics/state.h"

/* An alias or a section anchor is an offset from the symbol that it resolves to. */
const mir_term *mir_symbol_address(mir_state *state, const mir_expr *symbol);

/* The constant that a note has said an invariant term equals, or else the term. */
const mir_term *mir_equivalent(mir_environment *environment, const mir_term *term);

#endif
