/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The entries of the groups of checks. Each reports every fault that it sees in one capture, most
   telling first, and returns at once if none of its checks is wanted. core/verify decides which
   findings are new, and which are consequences of others. */
#ifndef MIR_CHECKS_CHECKS_H
#define MIR_CHECKS_CHECKS_H

#include "core/analysis/subject.h"
#include "core/findings/finding.h"
#include "core/text/print.h"

typedef struct mir_inspection {
    const mir_function *function; /* That of `now`. */
    mir_subject *now;
    mir_subject *before; /* Or null. */
    mir_pool *pool;
    mir_arena *scratch;
    mir_findings *findings;
} mir_inspection;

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

/* These judge one insn by itself, so a shared insn that passed is not judged again. */
void mir_check_insn_form(const mir_insn_site *at);
void mir_check_legality(const mir_insn_site *at);
void mir_check_debug_insn(const mir_insn_site *at);

/* These must cope with any function. */
void mir_check_control(const mir_inspection *inspection);
void mir_check_phis(const mir_inspection *inspection);
void mir_check_emission(const mir_inspection *inspection);
void mir_check_packets(const mir_inspection *inspection);

/* These follow values along paths, and run only if the above found the graph and insns sound. */
void mir_check_ssa(const mir_inspection *inspection);
void mir_check_late_results(const mir_inspection *inspection);
void mir_check_liveness(const mir_inspection *inspection);
void mir_check_condition_modes(const mir_inspection *inspection);

#endif
