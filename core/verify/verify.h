/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The one entry to the verifier, for the plugin and the tool alike. */
#ifndef MIR_VERIFY_VERIFY_H
#define MIR_VERIFY_VERIFY_H

#include "core/compare/compare.h"

typedef struct mir_check {
    mir_check_id id;
    const char *group;
    uint32_t needs; /* Properties. */
    bool on_by_default;
    const char *meaning; /* One line. */
} mir_check;

/* Indexed by ID. */
extern const mir_check mir_checks[MIR_CHECK_COUNT];

typedef enum mir_location_level {
    MIR_LOCATIONS_OFF,
    MIR_LOCATIONS_REWRITES,
    MIR_LOCATIONS_ALL,
} mir_location_level;

typedef struct mir_options {
    mir_check_set enabled;
    mir_location_level lost_location;
} mir_options;

mir_options mir_default_options(void);
/* Switches a check, a group or "all" on or off. False if there is no such name. */
bool mir_switch_checks(mir_options *options, const char *name, size_t length, bool on);

/* What has been reported for a function so far, so that a fault is reported once, against the
   first pass after which it holds. Zeroed, it is empty. It lives in the pool. */
typedef struct mir_history {
    mir_map reported;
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

/* Never fails: what it cannot check, for lack of memory too, it calls skipped. It restores the
   `escape` of every arena that it uses. */
void mir_verify(const mir_request *request, mir_outcome *outcome);

#endif
