/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A finding together with what the compiler knows of it, ready to be shown or logged. */
#ifndef MIR_PLUGIN_UNIT_DIAGNOSTIC_H
#define MIR_PLUGIN_UNIT_DIAGNOSTIC_H

#include "plugin/unit/unit.h"

typedef struct mir_diagnostic {
    const mir_finding *finding;
    const mir_function *now;
    const mir_function *before; /* Or null. */
    mir_finding_site site;
    uint32_t line, column;
    const char *rtl;    /* The insn as GCC prints it, or null. */
    const char *origin; /* See origin.h. */
    uint64_t bug;
} mir_diagnostic;

/* "pass 'NAME' does this". */
const char *mir_headline(mir_arena *arena, const mir_diagnostic *diagnostic);
/* The function, block, insn and operand. */
const char *mir_position_line(mir_arena *arena, const mir_diagnostic *diagnostic);
const char *mir_remark_line(mir_arena *arena, const mir_diagnostic *diagnostic,
                            const mir_remark *remark);

/* Fills in the origin and the IDs, from the rest. */
void mir_identify_diagnostic(mir_arena *arena, mir_diagnostic *diagnostic);

#endif
