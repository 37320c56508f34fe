/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The IDs of places and bugs. Users keep them in suppressions and trackers, so the way that they
   are computed is part of the log format, and never changes for records that exist. */
#ifndef MIR_PLUGIN_LOG_IDS_H
#define MIR_PLUGIN_LOG_IDS_H

#include <stdint.h>

#include "core/support/arena.h"

typedef struct mir_finding_key {
    const char *check, *target; /* Never null. The other strings may be. */
    const char *pass;
    const char *file, *symbol; /* The symbol stands in for a missing file. */
    uint64_t line, column;
    const char *pattern; /* Of the insn at which the fault shows. */
    const char *origin;  /* The change that caused it, if that is in another insn. */
} mir_finding_key;

typedef struct mir_finding_ids {
    uint64_t place, bug;
} mir_finding_ids;

mir_finding_ids mir_identify_finding(const mir_finding_key *key);

/* How reports and suppressions spell an ID. */
const char *mir_id_text(mir_arena *arena, uint64_t id);

uint64_t mir_mix_text(uint64_t hash, const char *text);

#endif
