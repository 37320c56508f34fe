/* SPDX-License-Identifier: GPL-3.0-or-later */
/* How a log names what its compiles left open. docs/solver.md describes the files. */
#ifndef MIR_PLUGIN_LOG_OBLIGATIONS_H
#define MIR_PLUGIN_LOG_OBLIGATIONS_H

#include "core/support/arena.h"

#define MIR_OBLIGATION_SUFFIX ".smt2"
enum { MIR_LONGEST_OBLIGATION = 256 << 10 };

/* A hash of 128 bits, in hexadecimal. */
const char *mir_obligation_name(mir_arena *arena, const char *query);

#endif
