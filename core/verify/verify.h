/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The one entry to the verifier, for the plugin and the tool alike. */
#ifndef MIR_VERIFY_VERIFY_H
#define MIR_VERIFY_VERIFY_H

#include "core/analysis/locations.h"
#include "core/compare/compare.h"

/* What a check looks at, which decides when two of its findings are one fault. */
typedef enum mir_check_scope {
    MIR_SCOPE_INSN,   /* An insn or a packet. */
    MIR_SCOPE_GRAPH,  /* The blocks and edges. */
    MIR_SCOPE_PATHS,  /* What holds along paths, which almost any other fault can upset. */
    MIR_SCOPE_CHANGE, /* What a pass did to the function's behaviour. */
    MIR_SCOPE_DEBUG,  /* Debug information, which causes no other fault. */
} mir_check_scope;

enum {
    MIR_TRAIT_SPOILS = 1 << 0,   /* Code with this fault has no meaning to follow or compare. */
    MIR_TRAIT_SYMPTOM = 1 << 1,  /* The comparison describes the same fault better. */
    MIR_TRAIT_MISLEADS = 1 << 2, /* Sound passes turn this fault into changed behaviour. */
    MIR_TRAIT_NAMED = 1 << 3,    /* Findings with the same message are one fault. */
};

typedef struct mir_check {
    mir_check_id id;
    const char *group;
    uint32_t needs; /* Properties. */
    bool on_by_default;
    const char *meaning; /* One line. */
    mir_check_scope scope;
    uint32_t traits;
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

/* What has been reported for a function so far, so that a fault is reported once, against the
   first pass after which it holds. Zeroed, it is empty. It lives in the pool. */
typedef struct mir_history {
    mir_map reported;
    uint32_t traits;      /* Of all the faults so far. */
    bool faulty;          /* There was one that can cause others. */
    bool spoiled;         /* The last capture had no meaning. */
    mir_check_set judged; /* The checks that the last capture's code has been through. */
    /* Insns that passed the checks of one insn, by the low bits of their UID. */
    const mir_insn **sound;
    uint32_t sound_capacity, sound_properties;
} mir_history;

typedef struct mir_request {
    const mir_options *options;
    mir_pool *pool;                 /* Holds the instructions of both captures. */
    mir_subject *now;               /* The capture to verify. */
    mir_subject *before;            /* The last one verified, to compare it with, or null. */
    mir_history *history;           /* Or null. */
    const mir_alias_oracle *oracle; /* Or null. */
    /* Holds working memory and the outcome. The caller resets it afterwards. */
    mir_arena *scratch;
} mir_request;

typedef struct mir_outcome {
    mir_findings findings;
    const char *skipped; /* Why some of the capture was not checked, or null. */
    mir_comparison comparison;
    uint32_t lost_locations;
} mir_outcome;

/* Whether the function declares that it need not pass the checks. */
static inline bool mir_opts_out(const mir_function *function)
{
    return function->properties & (MIR_FAILED_ISEL | MIR_FAILS_VERIFICATION);
}

/* Never fails: what it cannot check, for lack of memory too, it calls skipped. It restores the
   `escape` of every arena that it uses. */
void mir_verify(const mir_request *request, mir_outcome *outcome);

#endif
