/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Findings are records. Checks make them, and the plugin and the tool print them. */
#ifndef MIR_FINDINGS_FINDING_H
#define MIR_FINDINGS_FINDING_H

#include "core/findings/reasons.h"
#include "core/ir/function.h"

typedef enum mir_check_id {
#define MIR_CHECK(name, ...) MIR_CHECK_##name,
#include "core/findings/checks.def"
#undef MIR_CHECK
    MIR_CHECK_COUNT
} mir_check_id;

const char *mir_check_name(mir_check_id check);
/* MIR_CHECK_COUNT if there is none. */
mir_check_id mir_check_named(const char *text, size_t length);

typedef struct mir_check_set {
    uint64_t bits[2];
} mir_check_set;

static inline bool mir_check_in(const mir_check_set *set, mir_check_id check)
{
    return set->bits[check / 64] >> (check % 64) & 1;
}

static inline void mir_check_add(mir_check_set *set, mir_check_id check)
{
    set->bits[check / 64] |= (uint64_t)1 << (check % 64);
}

static inline void mir_check_remove(mir_check_set *set, mir_check_id check)
{
    set->bits[check / 64] &= ~((uint64_t)1 << (check % 64));
}

/* A further line under a finding. With an insn, it is shown as `TEXT: INSN`. */
typedef struct mir_remark {
    const char *text;
    const mir_insn *insn; /* Or null. */
    bool earlier;         /* The insn is from the capture before the pass. */
} mir_remark;

typedef struct mir_finding {
    mir_check_id check;
    /* Completes "pass 'NAME' ...", as in "leaves pseudo 93 unallocated". With no pass, it
       completes "function 'NAME' ...". */
    const char *message;
    uint32_t block;       /* An index, or MIR_NONE. */
    const mir_insn *insn; /* Or null. */
    int operand;          /* Or -1. */
    MIR_LIST(mir_remark) remarks;
} mir_finding;

/* A check that could not judge some part of a capture, and why. */
typedef struct mir_skip {
    mir_check_id check;
    mir_reason_id reason;
} mir_skip;

typedef struct mir_findings {
    mir_arena *arena;
    mir_check_set wanted; /* Switched on, and with the properties that they need. */
    MIR_LIST(mir_finding) list;
    MIR_LIST(mir_skip) doubts;
} mir_findings;

static inline bool mir_wanted(const mir_findings *findings, mir_check_id check)
{
    return mir_check_in(&findings->wanted, check);
}

/* The one way to report a problem. Returns the record, which stays valid until the next call, or
   null if the check is not wanted. */
mir_finding *mir_report(mir_findings *findings, mir_check_id check, uint32_t block,
                        const mir_insn *insn, const char *format, ...)
    __attribute__((cold, format(printf, 5, 6)));

/* Does nothing if `finding` is null. */
void mir_add_remark(mir_findings *findings, mir_finding *finding, mir_remark remark);

/* Says that a wanted check could not judge this capture, which is then not counted as clean. */
void mir_skip_check(mir_findings *findings, mir_check_id check, mir_reason_id reason);

#endif
