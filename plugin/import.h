/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The importer: turns the RTL of GCC's current function into captures of the machine IR.

   It only observes: GCC's state is the same after each call as before. It never crashes on
   damaged RTL, and it sets and restores the `escape` of the arenas that it uses. An insn that no
   pass has touched is the same mir_insn in every capture. */
#ifndef MIR_PLUGIN_IMPORT_H
#define MIR_PLUGIN_IMPORT_H

#include "plugin/gcc_releases.h"

/* Starts on GCC's current function, and forgets the last one. Instructions go into `pool`, which
   is empty and stays until the next call. `name` is copied at the first capture. Facts that only
   checks outside `enabled` would read are not gathered. Nor, unless `for_dump`, are the operands
   of most insns from before allocation, which only the tool's reference passes need. */
void import_begin_function(mir_pool *pool, const mir_target *target, const char *name,
                           const mir_check_set *enabled, bool for_dump);

enum import_status { IMPORT_UNCHANGED, IMPORT_CAPTURED, IMPORT_SKIPPED };

struct import_result {
    import_status status;
    mir_function *function; /* If captured. It is linked, and its `pass` is left null. */
    const char *reason;     /* If skipped: a fixed phrase. A later capture may succeed. */
    bool repeats_code;      /* If captured: the code is that of the last capture. */
};

/* Captures the function into `arena`, unless it is as the last capture found it. `next_pass` is
   the opt_pass::name of the pass about to run: there is always a capture before "ira", before
   "final", and before a pass that trusts REG_DEAD or REG_UNUSED notes. */
import_result import_capture(mir_arena *arena, const char *next_pass);

/* Puts GCC's state back after a jump out of import_capture. Otherwise it does nothing. */
void import_restore_gcc();

/* To be called whenever GCC collects garbage, after which it may reuse addresses. */
void import_forget_addresses();

/* Fills in the file, line and column of every location in a capture. A location's `handle` is
   its location_t. */
void import_spell_locations(mir_function *function);

/* The insn with this UID in the RTL as it is now, or null. Valid only in the hook that called
   import_capture. */
rtx_insn *import_find_insn(uint32_t uid);
/* Prints an insn as GCC does. False if it is too damaged for that. */
bool import_print_insn(FILE *stream, const rtx_insn *insn);

#endif
