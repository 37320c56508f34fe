/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a set of logs adds up to. Records may come in any order, and more than once.

   Findings are merged in two steps. A *place* is one check failing after one pass, on one
   architecture, at one position of a file of one name: inlined copies, a header that many packages
   include, and a file compiled twice all come to one place. A *bug* is the places of one check,
   pass and architecture whose insns match the same pattern of the machine description. */
#ifndef MIR_TOOLS_REPORT_SUMMARY_H
#define MIR_TOOLS_REPORT_SUMMARY_H

#include "core/findings/suppression.h"
#include "plugin/log/reader.h"
#include "tools/report/tally.h"

typedef struct place {
    uint64_t id, kind; /* `kind` stands for the check, the pass and the architecture. */
    uint64_t findings;
    tally packages, compilers;
    /* The finding that stands for the others. */
    record_address example;
    const char *position, *function, *pattern;
    bool has_reproducer;
} place;

typedef struct bug {
    uint64_t id;
    uint64_t findings;
    MIR_LIST(place *) places; /* The first is the best example. */
    tally packages, compilers;
} bug;

typedef struct summary {
    mir_arena *arena;
    mir_suppressions suppressions;
    log_reader reader;

    uint64_t failed;  /* Compiles that ended with errors. */
    uint64_t checked; /* Functions. */
    uint64_t compared, findings, suppressed;
    tally packages, compilers; /* Finished compiles, by each. */
    tally skipped, undecided, lost_locations;
    tally unchecked;  /* Compiles, by compiler and reason. */
    tally unfinished; /* Compiles, by package and source. */
    MIR_LIST(place *) places;
    MIR_LIST(bug) bugs; /* The most widespread first. */

    hash_set seen;   /* Finished compiles, and findings. */
    hash_set struck; /* The IDs of places and bugs, suppressed ones too. */
    mir_map place_ids;
    void *running; /* A search tree of the compiles that have started and not ended. */
} summary;

/* The caller sets `arena` and any suppressions, and zeroes the rest. False, with a message, if a
   path does not exist. */
bool summarise_logs(summary *sum, char *const *paths, int count);

/* Whether the logs show this bug, from other logs, or any of its places. */
bool has_struck(const summary *sum, const bug *other);

/* Whether records are known to be missing. */
bool is_incomplete(const summary *sum);

/* How reports spell an ID. */
const char *id_text(mir_arena *arena, uint64_t id);

/* The path of a file that a finding names under `key`, or null. */
const char *evidence_path(mir_arena *arena, const place *where, const cJSON *finding,
                          const char *key);

#endif
