/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/analysis/predicates.h"

enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8, UNSIGNED = 16 };

unsigned mir_outcomes_of(const mir_expr *comparison)
{
    static const uint8_t table[MIR_CODE_COUNT] = {
        [MIR_EQ] = EQUAL,
        [MIR_NE] = LESS | GREATER | UNORDERED,
        [MIR_LT] = LESS,
        [MIR_GE] = GREATER | EQUAL,
        [MIR_GT] = GREATER,
        [MIR_LE] = LESS | EQUAL,
        [MIR_LTU] = UNSIGNED | LESS,
        [MIR_GEU] = UNSIGNED | GREATER | EQUAL,
        [MIR_GTU] = UNSIGNED | GREATER,
        [MIR_LEU] = UNSIGNED | LESS | EQUAL,
        [MIR_UNORDERED] = UNORDERED,
        [MIR_ORDERED] = LESS | EQUAL | GREATER,
        [MIR_UNLT] = UNORDERED | LESS,
        [MIR_UNGE] = UNORDERED | GREATER | EQUAL,
        [MIR_UNGT] = UNORDERED | GREATER,
        [MIR_UNLE] = UNORDERED | LESS | EQUAL,
        [MIR_UNEQ] = UNORDERED | EQUAL,
        [MIR_LTGT] = LESS | GREATER,
    };
    return table[comparison->code];
}

/* A predicate's reads are an insn's first references. */
static bool tests_new_value(const mir_insn *insn)
{
    return insn->ref_count && (insn->refs[0].flags & MIR_REF_NEW);
}

static bool exclude(const mir_expr *left, const mir_expr *right)
{
    if (!left || !right || !mir_is_comparison(left) || !mir_is_comparison(right) ||
        left->args[0] != right->args[0] || left->args[1] != right->args[1])
        return false;
    unsigned shared = mir_outcomes_of(left) & mir_outcomes_of(right) & ~(unsigned)UNSIGNED;
    /* Signed and unsigned orders agree only about equality. */
    bool same_order = !((mir_outcomes_of(left) ^ mir_outcomes_of(right)) & UNSIGNED);
    return !shared && (same_order || left->code == MIR_EQ || right->code == MIR_EQ);
}

bool mir_relations_differ(const mir_expr *left, const mir_expr *right)
{
    if (!mir_is_comparison(left) || !mir_is_comparison(right) || left->args[0] != right->args[0] ||
        left->args[1] != right->args[1])
        return false;
    unsigned changed = (mir_outcomes_of(left) ^ mir_outcomes_of(right)) & ~(unsigned)UNORDERED;
    return changed != 0 && changed != (LESS | EQUAL | GREATER);
}

bool mir_predicates_exclude(const mir_insn *first, const mir_insn *second)
{
    return tests_new_value(first) == tests_new_value(second) &&
           exclude(first->predicate, second->predicate);
}

bool mir_skipped_on_edge(const mir_insn *insn, const mir_insn *jump, bool taken)
{
    const mir_expr *condition = jump->predicate;
    const mir_expr *target = mir_jump_target(jump);
    if (!condition && target && target->code == MIR_IF_THEN_ELSE) {
        condition = target->args[0];
        taken ^= target->args[1]->code == MIR_PC;
    }
    return taken ? exclude(insn->predicate, condition) : condition && insn->predicate == condition;
}
