/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The rows of core/findings/checks.def, and the options that choose among them. */
#ifndef MIR_VERIFY_CHECKS_H
#define MIR_VERIFY_CHECKS_H

#include "core/analysis/locations.h"
#include "core/checks/checks.h"

/* What a check looks at, which decides when two of its findings are one fault. */
typedef enum mir_check_scope {
    MIR_SCOPE_INSN,   /* An insn or a packet. */
    MIR_SCOPE_GRAPH,  /* The blocks and edges. */
    MIR_SCOPE_PATHS,  /* What holds along paths, which almost any other fault can upset. */
    MIR_SCOPE_CHANGE, /* What a pass did to the function's behaviour. */
    MIR_SCOPE_DEBUG,  /* Debug information, which causes no other fault. */
} mir_check_scope;

enum {
    /* Code with this fault is malformed: it has no meaning to follow or compare. */
    MIR_TRAIT_MALFORMS = 1 << 0,
    /* If the comparison finds a difference in the same pass, that is reported instead. */
    MIR_TRAIT_SYMPTOM = 1 << 1,
    /* Sound passes turn this fault into changed behaviour, so later differences are not reported.
     */
    MIR_TRAIT_MISLEADS = 1 << 2,
    /* Findings with the same message are one fault, whichever insns they are in. */
    MIR_TRAIT_BY_MESSAGE = 1 << 3,
};

typedef struct mir_check {
    mir_check_id id;
    const char *group;
    uint32_t needs; /* Properties. */
    bool on_by_default;
    const char *meaning; /* One line. */
    mir_check_scope scope;
    uint32_t traits;
    /* At most one of these is set. */
    mir_insn_check *each_insn;
    mir_capture_check *structure, *dataflow;
} mir_check;

/* Indexed by ID. */
extern const mir_check mir_checks[MIR_CHECK_COUNT];

typedef struct mir_options {
    mir_check_set enabled;
    mir_location_level lost_location; /* This alone decides whether that check runs. */
} mir_options;

mir_options mir_default_options(void);
/* Switches a check, a group or "all" on or off. False if there is no such name. */
bool mir_switch_checks(mir_options *options, const char *name, size_t length, bool on);

#endif
