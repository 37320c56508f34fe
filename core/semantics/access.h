/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The loads and stores of the insn being run. Each is logged, and its attributes say which bytes
   of the frame are private. */
#ifndef MIR_SEMANTICS_ACCESS_H
#define MIR_SEMANTICS_ACCESS_H

#include "core/semantics/state.h"

enum { MIR_LARGEST_BLOCK = 256 };

/* The bits in which a place or a value is handled. A block of memory that is long or of unknown
   size has none. */
static inline uint32_t mir_expr_bits(const mir_state *state, const mir_expr *expr)
{
    if (expr->code != MIR_MEM || expr->mode->kind != MIR_MODE_BLOCK)
        return mir_mode_bits(state, expr->mode);
    int64_t size = expr->access->size;
    return size > 0 && size <= MIR_LARGEST_BLOCK ? (uint32_t)size * 8 : 0;
}

static inline bool mir_is_frame_code(const mir_insn *insn)
{
    return insn->flags & (MIR_INSN_PROLOGUE | MIR_INSN_EPILOGUE);
}

/* Logs a load whose value the caller knows, or is to find. */
mir_logged_access *mir_log_load(mir_state *state, const mir_expr *mem, const mir_term *address);

/* For a MEM with no bits, the value is a digest of one word. */
mir_value mir_read_memory(mir_state *state, const mir_expr *mem, const mir_term *address);
void mir_write_memory(mir_state *state, const mir_write *write);

#endif
