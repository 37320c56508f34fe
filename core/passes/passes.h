/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reference passes, which take a function through the stages that GCC's RTL never shows. They serve
   the tool and the tests. docs/passes.md describes them. */
#ifndef MIR_PASSES_PASSES_H
#define MIR_PASSES_PASSES_H

#include "core/analysis/locations.h"
#include "core/ir/target.h"

typedef struct mir_editor mir_editor;

typedef struct mir_pass {
    const char *name;
    uint32_t needs, sets, clears; /* Properties. */
    void (*run)(mir_editor *editor);
} mir_pass;

/* In the order that they are meant to run. Ends with a null name. */
extern const mir_pass mir_passes[];

typedef struct mir_pass_result {
    /* Null if the pass cannot work on such a function. With `failed-isel`, it is unchanged. */
    const mir_function *function;
    const char *failure;  /* Completes "pass 'NAME' ...", or is null. */
    const mir_insn *insn; /* What the failure is about, or null. */
    uint32_t lost_locations;
} mir_pass_result;

bool mir_has_phis(const mir_function *function);

static inline uint32_t mir_properties_after(const mir_pass *pass, uint32_t properties)
{
    /* No pass keeps recorded live-in sets, and all keep kill and dead flags. */
    return (properties & ~(pass->clears | MIR_TRACKS_LIVENESS)) | pass->sets | MIR_TRACKS_KILLS;
}

/* Leaves `function` as it is, and makes the result in the pool that the parser put it in. The
   caller has seen to the pass's needs, and to the pool's escape. */
mir_pass_result mir_run_pass(const mir_pass *pass, mir_pool *pool, const mir_function *function,
                             mir_location_level level);

void mir_build_ssa(mir_editor *editor);
void mir_legalize(mir_editor *editor);
void mir_eliminate_phis(mir_editor *editor);
void mir_rewrite_ties(mir_editor *editor);

#endif
