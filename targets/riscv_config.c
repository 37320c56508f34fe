/* SPDX-License-Identifier: GPL-3.0-or-later */
/* vector-config on RISC-V: each vector insn finds in vtype and vxrm what it asks for.

   State: the set of values that each may hold. Both are set only to constants, and no pass knows
   which paths cannot run, so a value in the set that an insn cannot take is a fault. Sets only
   grow, so the first such value that a sweep meets is a real one. riscv_lengths.c follows vl. */
#include "core/checks/checks.h"
#include "core/ir/notes.h"
#include "targets/riscv_lengths.h"
#include "targets/riscv_vector.h"

enum { TYPE_COUNT = 128, LEAST_LMUL = -4, ROUNDING_MODES = 4 };

/* What a register may hold. */
typedef struct contents {
    uint64_t values[TYPE_COUNT / 64];
    bool may_be_unset;
    const mir_insn *destroyer; /* An insn that leaves it unset, or null for the entry. */
} contents;

typedef struct unit {
    contents type, rounding;
} unit;

typedef struct flow {
    const mir_inspection *inspection;
    bool is_configured;
    bool is_new; /* The pass has just chosen where to configure. */
    int widest_element;
    uint32_t block;
    const mir_insn *insn;
} flow;

#define REPORT(at, ...)                                                                            \
    mir_report((at)->inspection->findings, MIR_CHECK_VECTOR_CONFIG, (at)->block, (at)->insn,       \
               __VA_ARGS__)

static unsigned index_of(rvv_type type)
{
    return (unsigned)(__builtin_ctz((unsigned)type.sew) - 3) << 5 |
           (unsigned)(type.lmul - LEAST_LMUL) << 2 | (unsigned)type.tail_agnostic << 1 |
           type.mask_agnostic;
}

static rvv_type type_at(unsigned index)
{
    return (rvv_type){8 << (index >> 5), (int)(index >> 2 & 7) + LEAST_LMUL, index & 2, index & 1};
}

static contents only(unsigned index)
{
    contents result = {0};
    result.values[index / 64] = (uint64_t)1 << index % 64;
    return result;
}

/* The first value from `index` on, or TYPE_COUNT. */
static unsigned next_value(const contents *held, unsigned index)
{
    for (; index < TYPE_COUNT; index = (index | 63) + 1)
        if (held->values[index / 64] >> index % 64)
            return index + (unsigned)__builtin_ctzll(held->values[index / 64] >> index % 64);
    return TYPE_COUNT;
}

static const char *spell_shape(const flow *at, rvv_type type)
{
    return mir_format(at->inspection->scratch, "e%d,m%s%d", type.sew, type.lmul < 0 ? "f" : "",
                      1 << (type.lmul < 0 ? -type.lmul : type.lmul));
}

static bool is_set(const flow *at, const contents *held, const char *what)
{
    if (!held->may_be_unset)
        return true;
    const mir_insn *destroyer = held->destroyer;
    if (!destroyer) {
        REPORT(at, "leaves %s unset on some path to this insn", what);
        return false;
    }
    mir_finding *finding = REPORT(at, "does not set %s again after %s %u destroys it", what,
                                  destroyer->call ? "call" : "insn", destroyer->uid);
    mir_add_remark(at->inspection->findings, finding,
                   (mir_remark){"destroyed by", destroyer, false});
    return false;
}

/* What an insn needs of vtype. */
typedef struct demand {
    rvv_type type;
    enum { ANY_WIDTH, SAME_WIDTH, AT_LEAST_WIDTH } width;
    int ratio; /* Or -1 for any. */
    bool keeps_tail, keeps_masked;
} demand;

static bool names_unspec(const mir_expr *expr, const char *name)
{
    for (unsigned i = 0; (expr->has & MIR_HAS_OPAQUE) && i < expr->count; i++)
        if (names_unspec(expr->args[i], name))
            return true;
    return rvv_is_named(expr, name);
}

/* A load or store has the width of its elements in its opcode, unless it is indexed. */
static bool reads_width(const mir_expr *effect)
{
    if (effect->has & MIR_HAS_MEM)
        return names_unspec(effect, "UNSPEC_ORDERED") || names_unspec(effect, "UNSPEC_UNORDERED");
    return rvv_names_elements(effect);
}

static void demand_of_predicate(const mir_insn *insn, const rvv_predicate *predicate,
                                demand *wanted)
{
    const mir_expr *effect = insn->effects[0];
    bool merges = effect->code == MIR_SET && effect->args[0]->code != MIR_MEM &&
                  !names_unspec(effect, "UNSPEC_VUNDEF");
    bool is_scalar_move = predicate->sets_first_only && !(effect->has & MIR_HAS_MEM);
    bool has_tail = predicate->length_kind == RVV_OPERAND || is_scalar_move ||
                    names_unspec(effect, "UNSPEC_REDUC") ||
                    names_unspec(effect, "UNSPEC_VCOMPRESS");
    wanted->keeps_tail = merges && has_tail && predicate->keeps_tail;
    wanted->keeps_masked = merges && predicate->mask && predicate->keeps_masked;
    wanted->width = reads_width(effect) ? SAME_WIDTH : ANY_WIDTH;
    /* A wider first element has the same low bits, and overwrites only the tail. */
    if (is_scalar_move)
        wanted->width = wanted->keeps_tail ? SAME_WIDTH : AT_LEAST_WIDTH;
    else
        wanted->ratio = rvv_ratio_of(insn);
    if (wanted->ratio >= 0)
        wanted->type.lmul += rvv_ratio(wanted->type) - wanted->ratio;
}

/* False if the insn lacks the notes that say what it needs. */
static bool find_demand(const mir_insn *insn, demand *wanted)
{
    rvv_predicate predicate;
    *wanted = (demand){.type.sew = 8, .width = ANY_WIDTH, .ratio = -1};
    /* A move of whole registers needs only that vtype is valid. */
    if (!rvv_reader_of(insn->effects[0], RVV_VTYPE))
        return true;
    if (!rvv_noted_type(insn, &wanted->type))
        return false;
    if (rvv_predicate_of(insn, &predicate))
        demand_of_predicate(insn, &predicate, wanted);
    else
        wanted->width = SAME_WIDTH;
    return true;
}

static bool meets_demand(const flow *at, const demand *wanted, rvv_type held)
{
    if ((wanted->ratio >= 0 && rvv_ratio(held) != wanted->ratio) ||
        (wanted->width == SAME_WIDTH && held.sew != wanted->type.sew) ||
        (wanted->width == AT_LEAST_WIDTH && held.sew < wanted->type.sew))
        REPORT(at, "runs this insn under the vector configuration %s, where it asks for %s",
               spell_shape(at, held), spell_shape(at, wanted->type));
    else if (wanted->keeps_tail && held.tail_agnostic)
        REPORT(at, "runs this insn with an agnostic tail, where it asks to keep it");
    else if (wanted->keeps_masked && held.mask_agnostic)
        REPORT(at, "runs this insn with agnostic masked elements, where it asks to keep them");
    else
        return true;
    return false;
}

static bool judge_type(const flow *at, const contents *held)
{
    demand wanted;
    if (!is_set(at, held, "the vector configuration"))
        return false;
    if (!find_demand(at->insn, &wanted)) {
        mir_skip_check(at->inspection->findings, MIR_CHECK_VECTOR_CONFIG,
                       MIR_REASON_UNKNOWN_CONFIGURATION);
        return true;
    }
    for (unsigned i = 0; (i = next_value(held, i)) < TYPE_COUNT; i++)
        if (!meets_demand(at, &wanted, type_at(i)))
            return false;
    return true;
}

static bool judge_rounding(const flow *at, const contents *held)
{
    rvv_predicate predicate;
    if (!rvv_predicate_of(at->insn, &predicate) || predicate.rounding_register != RVV_VXRM)
        return true;
    if (!is_set(at, held, "the rounding mode vxrm"))
        return false;
    for (unsigned i = 0; (i = next_value(held, i)) < TYPE_COUNT; i++) {
        if (i != predicate.rounding) {
            REPORT(at, "runs this insn with vxrm %u, where it asks for %d", i,
                   (int)predicate.rounding);
            return false;
        }
    }
    return true;
}

static bool writes_register(const mir_insn *insn, uint32_t number)
{
    for (uint32_t i = 0; i < insn->ref_count; i++)
        if (insn->refs[i].reg == number && (insn->refs[i].flags & MIR_REF_DEF))
            return true;
    return false;
}

/* A `vsetvl` that keeps vl is reserved unless it also keeps VLMAX. */
static bool judge_setting(const flow *at, rvv_type type, const contents *held)
{
    if (type.lmul == LEAST_LMUL || type.sew > at->widest_element ||
        (1 << rvv_ratio(type)) > at->widest_element) {
        REPORT(at, "sets the vector configuration %s, which is illegal", spell_shape(at, type));
        return false;
    }
    if (writes_register(at->insn, RVV_VL))
        return true;
    if (!is_set(at, held, "the vector length"))
        return false;
    for (unsigned i = 0; (i = next_value(held, i)) < TYPE_COUNT; i++) {
        if (rvv_ratio(type_at(i)) != rvv_ratio(type)) {
            REPORT(at, "keeps the vector length from %s to %s, which has another VLMAX",
                   spell_shape(at, type_at(i)), spell_shape(at, type));
            return false;
        }
    }
    return true;
}

/* The text of an asm that GCC has to take as changing the state, or "". Later passes may move one
   that is not volatile. */
static const char *asm_text(const flow *at)
{
    const mir_expr *effect = at->insn->has & MIR_HAS_OPAQUE ? mir_first_effect(at->insn) : NULL;
    const mir_expr *text = effect && effect->code == MIR_SET ? effect->args[1] : effect;
    return text && (text->code == MIR_ASM_VOLATILE || (text->code == MIR_ASM && at->is_new))
               ? text->name
               : "";
}

/* `vsetvl` itself, which takes vtype from a register, is how an asm puts back what it found. */
static bool configures(const char *text)
{
    return (strstr(text, "vsetvli") || strstr(text, "vsetivli")) && !strstr(text, "vsetvl ") &&
           !strstr(text, "vsetvl\t");
}

static const mir_expr *source_for(const mir_insn *insn, uint32_t number)
{
    for (unsigned i = 0; i < insn->effect_count; i++)
        if (insn->effects[i]->code == MIR_SET && rvv_is_register(insn->effects[i]->args[0], number))
            return insn->effects[i]->args[1];
    return NULL;
}

static bool run_writes(const flow *at, unit *state)
{
    const mir_insn *insn = at->insn;
    contents destroyed = {.may_be_unset = true, .destroyer = insn};
    const char *text = asm_text(at);
    if (insn->call || configures(text))
        state->type = destroyed;
    if (insn->call || strstr(text, "csrwi vxrm"))
        state->rounding = destroyed;
    if (writes_register(insn, RVV_VXRM)) {
        const mir_expr *mode = source_for(insn, RVV_VXRM);
        bool is_known = mode && mode->code == MIR_CONST && (uint64_t)mode->number < ROUNDING_MODES;
        state->rounding = is_known ? only((unsigned)mode->number) : destroyed;
    }
    if (!at->is_configured || !writes_register(insn, RVV_VTYPE))
        return true;
    const mir_expr *source = source_for(insn, RVV_VTYPE);
    rvv_setting setting;
    if (!source || !rvv_read_setting(source, &setting)) {
        state->type = destroyed;
        return true;
    }
    bool is_legal = judge_setting(at, setting.type, &state->type);
    state->type = only(index_of(setting.type));
    return is_legal;
}

static bool reads_configuration(const mir_insn *insn)
{
    return mir_insn_runs(insn) &&
           rvv_reads_configuration((mir_expr_list){insn->effects, insn->effect_count});
}

static bool run_block(flow *at, unit *state)
{
    const mir_block *block = &at->inspection->function->blocks[at->block];
    for (uint32_t i = 0; i < block->item_count; i++) {
        at->insn = block->items[i].insn;
        if (reads_configuration(at->insn) &&
            ((at->is_configured && !judge_type(at, &state->type)) ||
             !judge_rounding(at, &state->rounding)))
            return false;
        if (!run_writes(at, state))
            return false;
    }
    return true;
}

static bool grow(contents *into, const contents *from)
{
    contents before = *into;
    for (unsigned i = 0; i < TYPE_COUNT / 64; i++)
        into->values[i] |= from->values[i];
    if (from->may_be_unset && !into->may_be_unset) {
        into->may_be_unset = true;
        into->destroyer = from->destroyer;
        return true;
    }
    return memcmp(before.values, into->values, sizeof before.values) != 0;
}

/* Returns false after a finding. */
static bool solve(flow *at)
{
    const mir_function *function = at->inspection->function;
    const mir_order *order = mir_order_of(at->inspection->now);
    unit *starts = MIR_NEW(at->inspection->scratch, unit, function->block_count);
    bool *waiting = MIR_NEW(at->inspection->scratch, bool, function->block_count);
    starts[0].type.may_be_unset = starts[0].rounding.may_be_unset = waiting[0] = true;
    for (bool again = true; again;) {
        again = false;
        for (uint32_t rank = 0; rank < order->count; rank++) {
            at->block = order->blocks[rank];
            if (!waiting[at->block])
                continue;
            waiting[at->block] = false;
            unit state = starts[at->block];
            if (!run_block(at, &state))
                return false;
            const mir_block *block = &function->blocks[at->block];
            for (uint32_t s = 0; s < block->successor_count; s++) {
                uint32_t to = block->successors[s].block;
                if (to == MIR_EXIT)
                    continue;
                bool grew = grow(&starts[to].type, &state.type);
                grew |= grow(&starts[to].rounding, &state.rounding);
                waiting[to] |= grew;
                again |= grew && order->rank[to] <= rank;
            }
        }
    }
    return true;
}

static bool uses_vectors(const mir_function *function)
{
    for (const mir_block *block = function->blocks;
         block < function->blocks + function->block_count; block++)
        for (uint32_t i = 0; i < block->item_count; i++)
            if (reads_configuration(block->items[i].insn) ||
                ((block->items[i].insn->has & MIR_HAS_OPAQUE) &&
                 writes_register(block->items[i].insn, RVV_VTYPE)))
                return true;
    return false;
}

void rvv_check_configuration(const mir_inspection *inspection)
{
    const mir_function *function = inspection->function;
    if (!uses_vectors(function))
        return;
    uint32_t gained =
        inspection->before ? function->properties & ~inspection->before->function->properties : 0;
    const mir_note *widest = mir_function_note(function, MIR_NOTE_WIDEST_ELEMENT);
    flow at = {.inspection = inspection,
               .is_configured = function->properties & MIR_VECTORS_CONFIGURED,
               .is_new = gained & MIR_VECTORS_CONFIGURED,
               .widest_element = widest && widest->value && widest->value->number == 32 ? 32 : 64};
    if (solve(&at) && at.is_new)
        rvv_check_lengths(inspection);
}
