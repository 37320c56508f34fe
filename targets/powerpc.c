/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What PowerPC's unspecs compute, where a pass after allocation makes or splits them. */
#include "core/ir/frame_rules.h"
#include "core/ir/meaning.h"

static const mir_expr *unspec_meaning(mir_pool *pool, const mir_function *function,
                                      const mir_expr *unspec)
{
    (void)pool;
    (void)function;
    if (mir_is_unspec(unspec, "UNSPEC_FUSION_GPR", 1) || mir_is_unspec(unspec, "UNSPEC_TOCREL", 2))
        return unspec->args[0];
    return NULL;
}

static bool is_double_double(const mir_mode *mode)
{
    return mode->kind == MIR_MODE_OTHER && mode->size == 16;
}

/* The routines that save and restore vector registers find their slots through r0. Their RTL has a
 * scratch register in its place. */
static bool moves_vectors(const mir_insn *insn)
{
    return insn->effect_count >= 5 && insn->effect_count <= MIR_MAX_IMPLIED &&
           strstr(insn->opcode, "_vregs_");
}

static const mir_expr *with_base(mir_pool *pool, const mir_expr *expr, const mir_expr *base)
{
    if (expr->code == MIR_REG)
        return expr->mode == base->mode ? base : expr;
    if (expr->code != MIR_SET && expr->code != MIR_MEM && expr->code != MIR_PLUS)
        return expr;
    const mir_expr *args[2];
    for (unsigned i = 0; i < expr->count; i++)
        args[i] = with_base(pool, expr->args[i], base);
    mir_expr draft = *expr;
    draft.args = args;
    return mir_intern_expr(pool, &draft);
}

static const mir_expr *vector_moves(mir_pool *pool, const mir_insn *insn)
{
    const mir_expr *effects[MIR_MAX_IMPLIED];
    const mir_expr *base = NULL;
    for (unsigned i = 0; i < insn->effect_count; i++) {
        const mir_expr *effect = insn->effects[i];
        if (effect->code == MIR_USE && effect->args[0]->code == MIR_REG)
            base = effect->args[0];
        effects[i] = base ? with_base(pool, effect, base) : effect;
    }
    mir_expr draft = {
        .code = MIR_PARALLEL, .mode = &mir_void_mode, .count = insn->effect_count, .args = effects};
    return mir_intern_expr(pool, &draft);
}

/* IBM's long double is a double, and after it in memory a correction to that. */
static const mir_expr *insn_meaning(mir_pool *pool, const mir_function *function,
                                    const mir_insn *insn)
{
    if (moves_vectors(insn))
        return vector_moves(pool, insn);
    const mir_expr *set = mir_first_effect(insn);
    if (!set || set->code != MIR_SET || set->args[1]->count != 1)
        return NULL;
    const mir_expr *conversion = set->args[1];
    const mir_expr *value = conversion->args[0];
    bool big_endian = function->machine->big_endian;
    if (conversion->code == MIR_FLOAT_TRUNCATE && is_double_double(value->mode) &&
        strstr(insn->opcode, "df2_internal1"))
        return mir_only_set(pool, set->args[0],
                            mir_part_of(pool, conversion->mode, value, big_endian ? 8 : 0));
    if (conversion->code != MIR_FLOAT_EXTEND || !is_double_double(conversion->mode) ||
        value->mode->kind != MIR_MODE_FLOAT || value->mode->size != 8)
        return NULL;
    const mir_expr *zero = mir_const(pool, 0);
    return mir_only_set(pool, set->args[0],
                        mir_binary(pool, MIR_MERGE, conversion->mode, big_endian ? zero : value,
                                   big_endian ? value : zero));
}

static const mir_meaning_hooks meaning = {
    .unspec = unspec_meaning, .insn = insn_meaning, .own_register_layout = true};

static unsigned implied_effects(const mir_function *function, const mir_insn *insn,
                                mir_implied_effect effects[MIR_MAX_IMPLIED])
{
    (void)function;
    unsigned count = 0;
    if (!moves_vectors(insn))
        return 0;
    for (unsigned i = 0; i < insn->effect_count; i++)
        if (mir_describe_move(insn->effects[i], &effects[count]))
            effects[count++].from = 0;
    return count;
}

static const mir_frame_hooks frame = {.implied_effects = implied_effects};

const mir_target mir_powerpc_target = {
    .name = "powerpc",
    .triples = "powerpc",
    .frame = &frame,
    .meaning = &meaning,
};
