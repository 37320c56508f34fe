/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Compares new logs with those of an earlier rebuild. The earlier logs are read first. */
#ifndef MIR_TOOLS_REPORT_BASELINE_H
#define MIR_TOOLS_REPORT_BASELINE_H

#include "tools/report/summary.h"

typedef struct baseline {
    summary logs;
    hash_set keys;    /* By which a new finding is known. */
    hash_set matched; /* Those of them that a new finding has. */
    MIR_LIST(struct old_finding) findings;
    hash_set counted_files;              /* Pairs of a finding and a path. */
    hash_set still_there, not_rechecked; /* IDs of bugs. */
} baseline;

typedef enum bug_status { BUG_NEW, BUG_KNOWN, BUG_GONE, BUG_NOT_RECHECKED } bug_status;

/* `logs` is set up as for summarise_logs. False, with a message, if it is no use as a baseline. */
bool read_baseline(baseline *old, char *const *paths, int count);
/* For each of its findings. `where` is null if that is suppressed. */
void add_to_baseline(baseline *old, const cJSON *finding, const place *where);

/* For each record of the new logs. The first returns whether the baseline has the finding. */
bool match_baseline(baseline *old, const cJSON *finding);
void note_rechecked(baseline *old, const cJSON *end);
/* After the last of them. */
void conclude_baseline(baseline *old);

/* BUG_NEW or BUG_KNOWN. */
bug_status status_of_new_bug(const bug *found);
/* BUG_KNOWN if the new logs have it too. It is gone only if every function in which it was found
   has been checked again. */
bug_status status_of_old_bug(const baseline *old, const bug *found);

#endif
