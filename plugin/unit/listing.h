/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The insns of a capture that do something, in layout order, for finding an insn's neighbours and
   its counterpart on the other side of a pass. */
#ifndef MIR_PLUGIN_UNIT_LISTING_H
#define MIR_PLUGIN_UNIT_LISTING_H

#include "core/ir/function.h"

typedef struct mir_listing {
    const mir_machine *machine; /* Null if there is no capture. */
    MIR_LIST(const mir_insn *) insns;
    mir_map indexes; /* From a UID to its index, plus one. */
} mir_listing;

/* `function` may be null. */
mir_listing mir_list_insns(mir_arena *arena, const mir_function *function);

/* The index of the insn with this one's UID, or MIR_NONE. `insn` may be null. */
uint32_t mir_listing_index(const mir_listing *list, const mir_insn *insn);

/* The insn with this one's UID, or null. */
const mir_insn *mir_listed_insn(const mir_listing *list, const mir_insn *insn);

#endif
