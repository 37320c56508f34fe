/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a check is given. core/findings/checks.def names each check's function. A function reports
   the faults that it sees in one capture, the most telling first, and calls mir_skip_check for what
   it cannot judge. core/verify decides which findings are new, and which follow from others. */
#ifndef MIR_CHECKS_CHECKS_H
#define MIR_CHECKS_CHECKS_H

#include "core/analysis/subject.h"
#include "core/checks/source_notes.h"
#include "core/findings/finding.h"
#include "core/text/print.h"

/* The frame tracker's results, which the first check that needs them computes. */
typedef struct mir_frame_cache {
    bool filled, balanced;
    const struct mir_frame_track *track;
} mir_frame_cache;

typedef struct mir_inspection {
    const mir_function *function; /* That of `now`. */
    mir_subject *now;
    mir_subject *before; /* Or null. */
    mir_pool *pool;
    mir_arena *scratch;
    mir_findings *findings;
    mir_frame_cache *frame;
    mir_undefined_reads *undefined_reads;
    bool has_packets; /* Some insn is part of a packet, or has delay slots. */
} mir_inspection;

/* True if there is a capture from before the pass, and both have pseudos but no phis. Until
   allocation, only that capture tells which undefined values are the source's own. */
static inline bool mir_follows_early_pass(const mir_inspection *inspection)
{
    if (!inspection->before)
        return false;
    const mir_function *old = inspection->before->function;
    const mir_function *now = inspection->function;
    return old->block_count && now->block_count &&
           old->machine->register_count == now->machine->register_count &&
           (old->properties & now->properties & MIR_NO_PHIS) &&
           !((old->properties | now->properties) & (MIR_NO_VREGS | MIR_FAILS_VERIFICATION));
}

typedef struct mir_insn_site {
    const mir_inspection *inspection;
    uint32_t block;
    const mir_insn *insn;
} mir_insn_site;

#define MIR_REPORT_AT(site, check, ...)                                                            \
    mir_report((site)->inspection->findings, MIR_CHECK_##check, (site)->block, (site)->insn,       \
               __VA_ARGS__)

static inline const char *mir_name_register(const mir_inspection *inspection, uint32_t reg)
{
    return mir_show_register(inspection->scratch, inspection->function->machine, reg);
}

static inline const char *mir_name_expr(const mir_inspection *inspection, const mir_expr *expr)
{
    return mir_show_expr(inspection->scratch, inspection->function->machine, expr);
}

typedef void mir_insn_check(const mir_insn_site *at);
typedef void mir_capture_check(const mir_inspection *inspection);

/* Declares every function that the table names. */
#define MIR_DECLARE_EACH_INSN(function) mir_insn_check function;
#define MIR_DECLARE_STRUCTURE(function) mir_capture_check function;
#define MIR_DECLARE_DATAFLOW(function) mir_capture_check function;
#define MIR_DECLARE_ELSEWHERE()
#define MIR_CHECK(name, id, group, needs, state, scope, traits, how, meaning) MIR_DECLARE_##how
#include "core/findings/checks.def"
#undef MIR_CHECK

#endif
