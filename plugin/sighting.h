/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A finding together with what the compiler knows of it, ready to be shown or logged. */
#ifndef MIR_PLUGIN_SIGHTING_H
#define MIR_PLUGIN_SIGHTING_H

#include "plugin/unit.h"

typedef struct mir_sighting {
    const mir_finding *finding;
    const mir_function *now;
    const mir_function *before; /* Or null. */
    mir_whereabouts whereabouts;
    uint32_t line, column;
    const char *rtl; /* The insn as GCC prints it, or null. */
} mir_sighting;

/* "pass 'NAME' does this". */
const char *mir_headline(mir_arena *arena, const mir_sighting *sighting);
/* The function, block, insn and operand. */
const char *mir_position(mir_arena *arena, const mir_sighting *sighting);
const char *mir_remark_line(mir_arena *arena, const mir_sighting *sighting,
                            const mir_remark *remark);

/* Appends the record at once, and keeps the captures and the source beside the log. */
void mir_log_sighting(mir_unit *unit, mir_arena *scratch, const mir_sighting *sighting,
                      bool suppressed);

#endif
