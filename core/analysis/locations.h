/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which insns a pass left without the source location that they, or their forerunners, had. */
#ifndef MIR_ANALYSIS_LOCATIONS_H
#define MIR_ANALYSIS_LOCATIONS_H

#include "core/ir/function.h"

typedef enum mir_location_level {
    MIR_LOCATIONS_OFF,
    MIR_LOCATIONS_REWRITES, /* One insn was changed in place, or replaced by others. */
    MIR_LOCATIONS_ALL,      /* Also where several insns were combined. */
} mir_location_level;

typedef struct mir_lost_location {
    uint32_t block;
    const mir_insn *insn;   /* It has no location. */
    const mir_insn *source; /* What it was made from, in the earlier capture. */
} mir_lost_location;

typedef MIR_LIST(mir_lost_location) mir_lost_locations;

mir_lost_locations mir_find_lost_locations(mir_arena *arena, const mir_function *before,
                                           const mir_function *after, mir_location_level level);

static inline bool mir_has_location(const mir_insn *insn)
{
    return insn->location.handle || insn->location.file;
}

#endif
