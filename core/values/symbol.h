/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Gives each symbol and label one term, which both versions of a function share. */
#ifndef MIR_VALUES_SYMBOL_H
#define MIR_VALUES_SYMBOL_H

#include "core/values/world.h"

/* The address that a MIR_SYMBOL or MIR_LABEL stands for. */
const mir_term *mir_symbol_term(mir_world *world, const mir_expr *expr, unsigned width);

#endif
