/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Known findings, which the plugin and the report count but do not show. docs/plugin.md describes
   the file. */
#ifndef MIR_FINDINGS_SUPPRESSION_H
#define MIR_FINDINGS_SUPPRESSION_H

#include "core/findings/finding.h"

enum { MIR_SUPPRESSIONS_VERSION = 2, MIR_SUPPRESSIONS_MAX_BYTES = 16 << 20 };

typedef enum mir_suppression_key {
    MIR_BY_CHECK,
    MIR_BY_PASS,
    MIR_BY_FUNCTION,
    MIR_BY_FILE,
    MIR_BY_TARGET,
    MIR_BY_ID,
    MIR_BY_PACKAGE,
    MIR_BY_COMPILER,
    MIR_SUPPRESSION_KEY_COUNT,
} mir_suppression_key;

typedef struct mir_suppression {
    const char *globs[MIR_SUPPRESSION_KEY_COUNT]; /* Null matches anything. */
    const char *text;                             /* The entry, without its comment. */
    uint32_t line;
    /* In version 1 each line is an entry. This one has no key in common with the line above, so it
       may have been meant as the rest of that one. */
    bool may_be_wrapped;
    uint64_t uses;
} mir_suppression;

typedef MIR_LIST(mir_suppression) mir_suppressions;

/* Adds the entries in `text`, which is followed by a NUL and is taken apart in place. Returns null,
   or a message that begins PATH:LINE:COLUMN. */
const char *mir_parse_suppressions(mir_suppressions *entries, mir_arena *arena, const char *path,
                                   char *text, size_t length);

/* Where a finding is. Any of these may be null. */
typedef struct mir_finding_site {
    const char *check, *pass, *target;
    const char *function, *symbol; /* Its name in the source, and in the assembly. */
    const char *file, *source;     /* The file with the insn's line, and the one being compiled. */
    const char *bug, *place;       /* IDs. */
    const char *package;
    const char *compiler; /* Its version, which may be followed by a space and more. */
} mir_finding_site;

/* Counts a use of each entry that matches, and tells whether any did. */
bool mir_suppress(mir_suppressions *entries, const mir_finding_site *finding);

#endif
