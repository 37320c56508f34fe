/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Writes captures to .mir files. Their locations must have been spelled out. */
#ifndef MIR_PLUGIN_UNIT_DUMP_H
#define MIR_PLUGIN_UNIT_DUMP_H

#include "plugin/unit/unit.h"

/* False, with errno set, if it fails. */
bool mir_write_capture(mir_arena *scratch, const char *path, const mir_function *function,
                       bool is_private);

/* Writes DIR/SOURCE-HASH.FUNCTION.NUMBER.STAGE.mir, for `dump=DIR`. The first failure is told. */
void mir_dump_capture(mir_unit *unit, mir_arena *scratch, const mir_function *function,
                      unsigned number, const char *stage);

/* Copies into the capture the findings that a replay could not make without the one before. */
void mir_record_for_replay(mir_arena *arena, mir_function *function, const mir_findings *findings);

#endif
