/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Takes the pass runs that `prove` has settled out of the tested and undecided counts. Its records
   may come before or after those of the compiles. */
#ifndef MIR_TOOLS_REPORT_PROOFS_H
#define MIR_TOOLS_REPORT_PROOFS_H

#include "plugin/log/reader.h"

typedef struct proof_table {
    MIR_LIST(struct listed_run) runs;
    mir_map results; /* By compile and number. */
} proof_table;

struct summary;

/* Once for each `end` record, before its undecided runs join the summary's list. */
void note_open_runs(struct summary *sum, const cJSON *end);
/* A `proof` record, or a finding that has `open-run`. */
void note_proof(struct summary *sum, const cJSON *record, bool is_finding);
/* Once all records are read. */
void apply_proofs(struct summary *sum);

#endif
