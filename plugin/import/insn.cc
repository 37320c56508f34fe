/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Makes the mir_insn of one insn or note. */
#include "plugin/import/state.h"

#include "cgraph.h"

namespace
{

void add_effect(insn_draft &draft, const mir_expr *effect)
{
    if (draft.effects.count == MIR_MAX_ARGUMENTS)
        give_up(MIR_REASON_RTL_TOO_LARGE);
    draft.insn.has |= effect->has;
    append(draft.effects, effect);
}

void add_effects(insn_draft &draft, rtx x)
{
    if (GET_CODE(x) == EH_RETURN)
        add_note(draft, MIR_NOTE_EH_RETURN);
    if (GET_CODE(x) != PARALLEL) {
        add_effect(draft, import_expr(x));
        return;
    }
    if (XVECLEN(x, 0) == 0)
        give_up(MIR_REASON_DAMAGED_INSN);
    for (int i = 0; i < XVECLEN(x, 0); i++)
        add_effects(draft, XVECEXP(x, 0, i));
}

void import_pattern(insn_draft &draft, rtx pattern)
{
    if (GET_CODE(pattern) == COND_EXEC) {
        draft.insn.predicate = import_expr(COND_EXEC_TEST(pattern));
        draft.insn.has |= draft.insn.predicate->has;
        pattern = COND_EXEC_CODE(pattern);
    }
    add_effects(draft, pattern);
}

bool sets_one_register(const insn_draft &draft)
{
    unsigned sets = 0;
    for (unsigned i = 0; i < draft.effects.count; i++) {
        const mir_expr *effect = draft.effects.items[i];
        if (effect->code == MIR_SET)
            sets += effect->args[0]->code == MIR_REG ? 1 : 2;
    }
    return sets == 1 && !draft.insn.predicate;
}

/* Between a libcall and the insn that takes its result there are at most a few copies and pops. */
bool follows_const_call(const rtx_insn *insn)
{
    const int MOST_BETWEEN = 6;
    const mir_insn *previous = slot_of(insn).insn;
    if (previous && mir_insn_note(previous, MIR_NOTE_LIBCALL))
        return true;
    for (int between = 0; between <= MOST_BETWEEN; between += !DEBUG_INSN_P(insn)) {
        const rtx_insn *before = PREV_INSN(insn);
        if (!is_in_chain(before) || NEXT_INSN(before) != insn || LABEL_P(before))
            return false;
        insn = before;
        if (CALL_P(insn))
            return RTL_CONST_CALL_P(insn);
    }
    return false;
}

void import_note(insn_draft &draft, const rtx_insn *insn, const_rtx note)
{
    rtx value = XEXP(note, 0);
    switch (REG_NOTE_KIND(note)) {
    case REG_DEAD:
    case REG_UNUSED:
        if (is_stack_position(value))
            add_note(draft, REG_NOTE_KIND(note) == REG_DEAD ? MIR_NOTE_DIES : MIR_NOTE_UNUSED,
                     import_expr(value));
        break;
    case REG_EQUAL:
    case REG_EQUIV:
        if (CONSTANT_P(value) && sets_one_register(draft))
            draft.insn.equal = import_expr(value);
        else if (may_describe_libcall(insn, value) && follows_const_call(insn))
            add_note(draft, MIR_NOTE_LIBCALL, import_expr(value));
        else if (REG_NOTE_KIND(note) == REG_EQUAL && is_pseudo_arithmetic(value) &&
                 sets_one_register(draft))
            draft.insn.equal = import_expr(value);
        break;
    case REG_ARGS_SIZE:
        add_note(draft, MIR_NOTE_ARGS_SIZE, import_expr(value));
        break;
    case REG_EH_REGION:
        if (CONST_INT_P(value) && INTVAL(value) > 0)
            draft.insn.flags |= MIR_INSN_MAY_THROW;
        break;
    case REG_NORETURN:
        draft.call.flags |= MIR_CALL_NORETURN;
        break;
    case REG_SETJMP:
        draft.call.flags |= MIR_CALL_RETURNS_TWICE;
        break;
    case REG_NON_LOCAL_GOTO:
        draft.insn.flags |= MIR_INSN_NONLOCAL;
        break;
    case REG_STACK_CHECK:
        add_note(draft, MIR_NOTE_STACK_CHECK);
        break;
    default:
        break;
    }
}

/* The function that a direct call names, or null. */
tree callee_of(const rtx_insn *insn)
{
    const_rtx call = get_call_rtx_from(insn);
    const_rtx address = call ? XEXP(XEXP(call, 0), 0) : nullptr;
    if (const_rtx note = find_reg_note(insn, REG_CALL_DECL, nullptr))
        address = XEXP(note, 0) ? XEXP(note, 0) : address;
    tree decl = address && SYMBOL_REF_P(address) ? SYMBOL_REF_DECL(address) : nullptr;
    return decl && TREE_CODE(decl) == FUNCTION_DECL ? decl : nullptr;
}

void note_stack_alignment(insn_draft &draft, const rtx_insn *insn)
{
    tree callee = callee_of(insn);
    const cgraph_rtl_info *facts = callee ? cgraph_node::rtl_info(callee) : nullptr;
    if (facts && facts->preferred_incoming_stack_boundary)
        add_note(draft, MIR_NOTE_STACK_ALIGNMENT,
                 import_integer(facts->preferred_incoming_stack_boundary / BITS_PER_UNIT));
}

/* GCC drops the mark when it copies such a call. It is to address 0, with an ABI of its own. */
bool copies_fake_call(const insn_draft &draft, const rtx_insn *insn)
{
    const_rtx call = draft.code >= 0 ? get_call_rtx_from(insn) : NULL_RTX;
    return call && XEXP(XEXP(call, 0), 0) == const0_rtx && insn_callee_abi(insn).id() != 0;
}

/* A pass that merges two calls drops what their MEMs say of the callee, but not the promotion. */
void note_promotion(insn_draft &draft, const rtx_insn *insn)
{
    const mir_expr *promotion = import_promoted_result(insn);
    const mir_insn *previous = slot_of(insn).insn;
    const mir_note *known = previous ? mir_insn_note(previous, MIR_NOTE_PROMOTED) : nullptr;
    if (promotion || known)
        add_note(draft, MIR_NOTE_PROMOTED, promotion ? promotion : known->value);
}

void note_fresh_result(insn_draft &draft, const rtx_insn *insn)
{
    const_rtx call = get_call_rtx_from(insn);
    tree callee = call && MEM_P(XEXP(call, 0)) ? MEM_EXPR(XEXP(call, 0)) : NULL_TREE;
    const mir_insn *previous = slot_of(insn).insn;
    if ((callee && TREE_CODE(callee) == FUNCTION_DECL && DECL_IS_MALLOC(callee)) ||
        (previous && mir_insn_note(previous, MIR_NOTE_FRESH)))
        add_note(draft, MIR_NOTE_FRESH, nullptr);
}

void import_call(insn_draft &draft, const rtx_insn *insn)
{
    expr_list usage = {};
    for (const_rtx link = CALL_INSN_FUNCTION_USAGE(insn); link; link = XEXP(link, 1))
        append(usage, import_expr(XEXP(link, 0)));
    mir_call &call = draft.call;
    call.usage = usage.items;
    call.usage_count = usage.count;
    call.flags |= (RTL_CONST_CALL_P(insn) ? MIR_CALL_CONST : 0) |
                  (RTL_PURE_CALL_P(insn) ? MIR_CALL_PURE : 0) |
                  (RTL_LOOPING_CONST_OR_PURE_CALL_P(insn) ? MIR_CALL_MAY_LOOP : 0) |
                  (SIBLING_CALL_P(insn) ? MIR_CALL_SIBLING : 0) |
                  (is_fake_call(insn) || copies_fake_call(draft, insn) ? MIR_CALL_FAKE : 0);
    /* The target's hook takes the shape of the pattern on trust. */
    if (draft.code >= 0 || !targetm.calls.insn_callee_abi)
        call.convention = import_convention(insn_callee_abi(insn));
    else
        call.convention = import_convention(default_function_abi);
    note_stack_alignment(draft, insn);
    note_fresh_result(draft, insn);
    if (!reload_completed)
        note_promotion(draft, insn);
    draft.insn.call = &call;
}

void import_frame_flags(insn_draft &draft, const rtx_insn *insn)
{
    if (RTX_FRAME_RELATED_P(insn))
        draft.insn.flags |= MIR_INSN_FRAME_RELATED;
    if (!epilogue_completed)
        return;
    if (prologue_contains(insn))
        draft.insn.flags |= MIR_INSN_PROLOGUE;
    else if (epilogue_contains(insn))
        draft.insn.flags |= MIR_INSN_EPILOGUE;
    if (draft.insn.flags & (MIR_INSN_PROLOGUE | MIR_INSN_EPILOGUE))
        learn_frame_alias_set(PATTERN(insn));
}

/* The condition codes that a comparison within `expr` tests, or null. */
const mir_expr *tested_codes(const mir_expr *expr)
{
    if (mir_is_comparison(expr) && expr->args[0]->code == MIR_REG)
        return expr->args[0]->mode->kind == MIR_MODE_CC ? expr->args[0] : nullptr;
    for (unsigned i = 0; i < expr->count; i++)
        if (expr->args[i]->count && expr->args[i]->code != MIR_MEM)
            if (const mir_expr *codes = tested_codes(expr->args[i]))
                return codes;
    return nullptr;
}

void note_serving_modes(insn_draft &draft)
{
    const mir_expr *codes = draft.insn.predicate ? tested_codes(draft.insn.predicate) : nullptr;
    for (unsigned i = 0; i < draft.effects.count && !codes; i++)
        codes = tested_codes(draft.effects.items[i]);
    if (!codes)
        return;
    expr_list setters = {};
    for (const machine_mode *mode = serving_cc_modes(codes->mode); *mode != VOIDmode; mode++)
        append(setters, mir_reg(importer.pool, import_mode(*mode), codes->number, codes->span));
    if (setters.count)
        add_note(draft, MIR_NOTE_CC_SETTERS, make_expr(MIR_PARALLEL, VOIDmode, setters));
}

/* A late pass may emit a return as a plain insn. */
bool returns(const insn_draft &draft)
{
    for (unsigned i = 0; i < draft.effects.count; i++)
        if (draft.effects.items[i]->code == MIR_RETURN)
            return true;
    return false;
}

void note_configuration(insn_draft &draft)
{
    const mir_vector_hooks *vectors = importer.target->vectors;
    bool reads =
        vectors && vectors->reads_configuration({draft.effects.items, draft.effects.count});
    importer.reads_configuration |= reads;
    draft.has_attributes = reads || !vectors;
}

void draft_real_insn(insn_draft &draft, rtx_insn *insn)
{
    const mir_insn *previous = slot_of(insn).insn;
    if ((previous && previous->location.handle == INSN_LOCATION(insn)) ||
        LOCATION_LOCUS(INSN_LOCATION(insn)) != UNKNOWN_LOCATION)
        draft.insn.location.handle = INSN_LOCATION(insn);
    import_frame_flags(draft, insn);
    importer.bad_subreg = nullptr;
    import_pattern(draft, PATTERN(insn));
    draft.bad_subreg = importer.bad_subreg;
    if (CALL_P(insn))
        draft.insn.kind = MIR_INSN_CALL;
    else if (JUMP_P(insn) || returns(draft))
        draft.insn.kind = MIR_INSN_JUMP;
    note_configuration(draft);
    for (const_rtx note = REG_NOTES(insn); note; note = XEXP(note, 1))
        if (GET_CODE(note) == EXPR_LIST)
            import_note(draft, insn, note);
    if (JUMP_P(insn) && CROSSING_JUMP_P(insn))
        add_note(draft, MIR_NOTE_CROSSING);
    if (reload_completed && check_enabled(MIR_CHECK_CC_MODE))
        note_serving_modes(draft);
    match_insn(insn, draft);
    if (CALL_P(insn))
        import_call(draft, insn);
    audit_sharing(insn);
}

void use_registers(insn_draft &draft, rtx x)
{
    rtx_code code = GET_CODE(x);
    if (code == SET || code == CALL || GET_RTX_CLASS(code) == RTX_AUTOINC) {
        add_effect(draft, import_expr(x));
        return;
    }
    if (code == REG) {
        add_effect(draft, mir_unary(importer.pool, MIR_USE, &mir_void_mode, import_expr(x)));
        return;
    }
    for_each_operand(x, [&](rtx operand) { use_registers(draft, operand); });
}

/* Only the registers that a binding mentions are kept. Side effects, and anything but a binding,
   are imported in full, for the checks to find. */
bool draft_debug_insn(insn_draft &draft, const rtx_insn *insn)
{
    draft.insn.kind = MIR_INSN_DEBUG;
    draft.insn.opcode = "debug";
    rtx pattern = PATTERN(insn);
    if (GET_CODE(pattern) == VAR_LOCATION)
        use_registers(draft, PAT_VAR_LOCATION_LOC(pattern));
    else if (GET_CODE(pattern) != DEBUG_MARKER)
        add_effects(draft, pattern);
    return draft.effects.count != 0;
}

bool draft_marker(insn_draft &draft, const rtx_insn *note)
{
    draft.insn.kind = MIR_INSN_NOTE;
    if (NOTE_KIND(note) == NOTE_INSN_CFI)
        return import_directive(note, draft);
    draft.insn.opcode =
        NOTE_KIND(note) == NOTE_INSN_PROLOGUE_END ? MIR_MARK_PROLOGUE_END : MIR_MARK_CFI_START;
    return true;
}

/* Operands follow from the effects and the opcode, but for the fits that allocation adds. */
bool same_insn(const mir_insn &a, const mir_insn &b)
{
    return a.effect_count == b.effect_count &&
           mir_same_items(a.effects, b.effects, a.effect_count, sizeof(const mir_expr *)) &&
           a.kind == b.kind && a.flags == b.flags && a.opcode == b.opcode &&
           a.predicate == b.predicate && a.equal == b.equal &&
           a.location.handle == b.location.handle && a.alternative_count == b.alternative_count &&
           a.note_count == b.note_count &&
           mir_same_items(a.notes, b.notes, a.note_count, sizeof *a.notes) &&
           (!a.call || mir_same_call(a.call, b.call));
}

const mir_insn *finish(insn_draft &draft, const mir_insn *previous)
{
    draft.insn.effects = draft.effects.items;
    draft.insn.effect_count = draft.effects.count;
    draft.insn.notes = draft.notes.items;
    draft.insn.note_count = draft.notes.count;
    const mir_insn *made = previous && same_insn(draft.insn, *previous)
                               ? previous
                               : mir_make_insn(importer.pool, importer.machine, &draft.insn);
    if (draft.code >= 0 && !importer.met_virtual &&
        !mir_map_get(&importer.exemplars, draft.code).constant)
        mir_map_at(&importer.pool->arena, &importer.exemplars, draft.code)->constant = made;
    return made;
}

} // namespace

void import_insn(const changed_insn &changed)
{
    rtx_insn *insn = changed.rtl;
    mir_arena_mark mark = mir_arena_here(importer.scratch);
    const mir_expr *effects[8];
    insn_draft draft = {};
    draft.effects = {effects, 0, ARRAY_SIZE(effects)};
    draft.insn.uid = importer.uid = INSN_UID(insn);
    draft.code = -1;
    importer.met_virtual = importer.met_paradoxical = false;
    bool wanted = true;
    if (NOTE_P(insn))
        wanted = draft_marker(draft, insn);
    else if (DEBUG_INSN_P(insn))
        wanted = draft_debug_insn(draft, insn);
    else
        draft_real_insn(draft, insn);

    insn_slot &slot = slot_of(insn);
    const mir_insn *imported = wanted ? finish(draft, slot.insn) : nullptr;
    importer.code_changed |= imported != slot.insn;
    slot.insn = imported;
    slot.fingerprint = changed.fingerprint;
    slot.code = INSN_P(insn) && INSN_CODE(insn) != -1 ? INSN_CODE(insn) : draft.code;
    slot.sound = draft.sound && slot.code == draft.code;
    mir_arena_release(importer.scratch, mark);
}
