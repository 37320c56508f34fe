/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Merges findings in two steps. A *place* is one check failing after one pass, on one architecture
   and from one origin, at one position of a file of one name: inlined copies, a header that many
   packages include, and a file compiled twice all come to one place. A *bug* is the places that
   differ only in position, and whose insns match the same pattern of the machine description.
   plugin/log/ids.h computes their IDs. */
#ifndef MIR_TOOLS_REPORT_BUGS_H
#define MIR_TOOLS_REPORT_BUGS_H

#include "plugin/log/reader.h"
#include "tools/report/tally.h"

/* Findings of one place, package and compiler. The same pair may occur again in a list. */
typedef struct occurrence {
    struct occurrence *next;
    struct package *package;
    const char *compiler;
    uint64_t findings;
} occurrence;

/* A report may hold a million of these, so whatever can be read from the log again is not kept. */
typedef struct place {
    uint64_t id, bug;
    const char *pattern; /* The least of its findings', which decides the bug. */
    occurrence *occurrences;
    /* The finding that stands for the others. */
    record_address example;
    const char *file, *function;
    uint32_t line, column;
    uint32_t findings;
    uint8_t evidence; /* How much the example has. */
    bool is_vague;    /* See is_vague_finding. */
    bool is_known;    /* To the baseline. */
} place;

typedef MIR_LIST(const char *) flag_list;

typedef struct bug {
    uint64_t id;
    uint64_t findings;
    place **places; /* The first is the best example. */
    uint32_t place_count, package_count;
    const flag_list *flags; /* Those that all its compiles share. Null if the logs have none. */
} bug;

typedef struct bug_table {
    MIR_LIST(place *) places;
    MIR_LIST(bug) list; /* The most widespread first. */
    mir_map place_ids;
    const char *last_file;      /* Neighbours in a log often share it. */
    mir_map flags;              /* By the ID of a bug. */
    hash_set suppressed_places; /* Those of a bug that is suppressed by its ID. */
} bug_table;

struct summary;

void add_finding(struct summary *sum, const cJSON *finding, record_address address);
/* Once all findings are added, makes the list of bugs. */
void group_places(struct summary *sum);

/* `origin` is that of the finding, or null for the IDs that it would have without one. */
mir_finding_ids identify_record(const cJSON *finding, const char *origin);

/* Whether it is at a return or at no insn, and has no origin, as in log format 1. Unrelated faults
   then share the ID of a bug. */
bool is_vague_finding(const cJSON *finding, const char *origin);

/* Adds the findings of these places to either tally that is not null. */
void tally_places(mir_arena *arena, place *const *places, size_t count, tally *packages,
                  tally *compilers);

/* The path, from the log's own folder, of a file that a finding names under `key`. Null if there is
   none, or if it leads out of that folder. */
const char *evidence_name(const cJSON *finding, const char *key);

#endif
