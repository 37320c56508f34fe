/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What AArch64's unspecs compute, where a pass after allocation makes or splits them. */
#include "core/ir/frame_rules.h"
#include "core/ir/meaning.h"

enum { TRACKER = 15 };

/* The speculation tracker stays all ones on any path that is really taken. */
static const mir_expr *tracker_meaning(mir_pool *pool, const mir_expr *unspec)
{
    bool reversed = mir_is_unspec(unspec, "UNSPEC_SPECULATION_TRACKER_REV", 2);
    if (!reversed && !mir_is_unspec(unspec, "UNSPEC_SPECULATION_TRACKER", 2))
        return NULL;
    const mir_expr *args[] = {unspec->args[1], unspec->args[0], unspec->args[0]};
    args[reversed ? 1 : 2] = mir_const(pool, 0);
    mir_expr draft = {.code = MIR_IF_THEN_ELSE, .mode = unspec->mode, .count = 3, .args = args};
    return mir_intern_expr(pool, &draft);
}

/* These SVE operations leave their inactive lanes unspecified, so a split may drop the predicate.
 */
static const mir_expr *unspec_meaning(mir_pool *pool, const mir_function *function,
                                      const mir_expr *unspec)
{
    static const struct {
        const char *name;
        mir_code code;
    } operations[] = {{"UNSPEC_COND_FADD", MIR_PLUS},
                      {"UNSPEC_COND_FSUB", MIR_MINUS},
                      {"UNSPEC_COND_FMUL", MIR_MULT}};
    if (mir_is_unspec(unspec, "UNSPEC_CONCAT", 2)) {
        bool swapped = function->machine->registers_big_endian;
        return mir_binary(pool, MIR_MERGE, unspec->mode, unspec->args[swapped],
                          unspec->args[!swapped]);
    }
    if (mir_is_unspec(unspec, "UNSPEC_PRED_X", 2))
        return unspec->args[1];
    for (size_t i = 0; i < sizeof operations / sizeof *operations; i++)
        if (mir_is_unspec(unspec, operations[i].name, 4))
            return mir_binary(pool, operations[i].code, unspec->mode, unspec->args[2],
                              unspec->args[3]);
    return tracker_meaning(pool, unspec);
}

/* After a call the tracker is set to whether the stack pointer is not null, which it never is. */
static bool restarts_tracker(const mir_machine *machine, const mir_expr *set)
{
    const mir_expr *place = set->args[0];
    const mir_expr *source = set->args[1];
    return place->code == MIR_REG && place->span == 1 && place->number == TRACKER &&
           (machine->registers[TRACKER].flags & MIR_REGISTER_FIXED) && source->code == MIR_NEG &&
           source->args[0]->code == MIR_NE;
}

static const mir_expr *insn_meaning(mir_pool *pool, const mir_function *function,
                                    const mir_insn *insn)
{
    const mir_expr *set = insn->effect_count == 1 ? insn->effects[0] : NULL;
    if (!set || set->code != MIR_SET)
        return NULL;
    const mir_expr *source = set->args[1];
    if (restarts_tracker(function->machine, set))
        return mir_only_set(pool, set->args[0], mir_const(pool, -1));
    /* The elements of a partial SVE vector stay in their wide containers: truncation is a move. */
    if (source->code == MIR_TRUNCATE && strncmp(source->mode->name, "VNx", 3) == 0)
        return mir_only_set(pool, set->args[0],
                            mir_unary(pool, MIR_SUBREG, source->mode, source->args[0]));
    return NULL;
}

/* The loop that probes a scalable frame takes its size, where the ordinary one takes its end. */
static unsigned implied_effects(const mir_function *function, const mir_insn *insn,
                                mir_implied_effect effects[MIR_MAX_IMPLIED])
{
    (void)function;
    const mir_expr *set = mir_first_effect(insn);
    if (!set || set->code != MIR_SET ||
        !mir_is_unspec(set->args[1], "UNSPECV_PROBE_STACK_RANGE", 4))
        return 0;
    const mir_expr *place = set->args[0];
    const mir_expr *size = set->args[1]->args[1];
    if (place->code != MIR_REG || place->span != 1 || size->code != MIR_REG || size->span != 1)
        return 0;
    effects[0] = (mir_implied_effect){MIR_IMPLIED_SUBTRACT, (uint32_t)place->number,
                                      .from = (uint32_t)size->number};
    return 1;
}

static const mir_frame_hooks frame = {.implied_effects = implied_effects};
static const mir_meaning_hooks meaning = {.unspec = unspec_meaning, .insn = insn_meaning};

const mir_target mir_aarch64_target = {
    .name = "aarch64",
    .triples = "aarch64",
    .frame = &frame,
    .meaning = &meaning,
};
