/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The walk that runs before every pass, to learn whether the last one changed anything. Each
   insn is reduced to a fingerprint of all that its mir_insn is made from. The fingerprint may
   change when the meaning does not, but not the other way round.

   This walk is also the first to touch RTL that may be damaged. What it lets through has no null
   operand, no code or mode out of range, and no cycle. */
#include "plugin/import/state.h"

#include "except.h"

namespace
{

/* Import adds a few levels to an expression, so stay well within the IR's limit. */
const unsigned MAX_DEPTH = MIR_MAX_DEPTH / 2;
const unsigned MAX_LIST_LENGTH = 10000;
/* Shared RTL can have far more paths than nodes. */
const int MAX_NODES = 50000;

/* Of the insn being walked. */
int nodes_left;

inline uint64_t fold(uint64_t hash, uint64_t value)
{
    return ((hash << 23 | hash >> 41) + value) * 0x9e3779b97f4a7c15ULL;
}

inline uint64_t address_of(const void *pointer)
{
    return reinterpret_cast<uintptr_t>(pointer);
}

inline uint32_t first_three_bytes()
{
    const unsigned char bytes[] = {0xff, 0xff, 0xff, 0};
    uint32_t mask = 0;
    memcpy(&mask, bytes, sizeof mask);
    return mask;
}

inline uint64_t code_and_mode(const_rtx x)
{
    /* Every release keeps the two in the first three bytes, and these are the hottest lines. */
    uint32_t bits = 0;
    memcpy(&bits, x, sizeof bits);
    return static_cast<uint64_t>(bits & first_three_bytes()) << 32;
}

uint64_t fold_node(uint64_t hash, const_rtx x, unsigned depth);

/* Half of all operands are registers or integers, which are not worth a call. */
inline uint64_t fold_rtx(uint64_t hash, const_rtx x, unsigned depth)
{
    if (!x)
        give_up(MIR_REASON_DAMAGED_INSN);
    if (REG_P(x))
        return fold(hash, code_and_mode(x) + REGNO(x));
    if (CONST_INT_P(x))
        return fold(hash + 1, INTVAL(x));
    return fold_node(hash, x, depth + 1);
}

uint64_t fold_vector(uint64_t hash, const_rtvec vector, unsigned depth)
{
    if (!vector || GET_NUM_ELEM(vector) < 0)
        give_up(MIR_REASON_DAMAGED_INSN);
    if (GET_NUM_ELEM(vector) > MIR_MAX_ARGUMENTS)
        give_up(MIR_REASON_RTL_TOO_LARGE);
    for (int i = 0; i < GET_NUM_ELEM(vector); i++)
        hash = fold_rtx(hash, vector->elem[i], depth);
    return hash;
}

uint64_t fold_label(uint64_t hash, const_rtx label)
{
    if (!label || !(LABEL_P(label) || NOTE_P(label)))
        give_up(MIR_REASON_DAMAGED_INSN);
    return fold(hash, INSN_UID(label));
}

uint64_t fold_by_format(uint64_t hash, const_rtx x, unsigned depth)
{
    rtx_code code = GET_CODE(x);
    if (code >= NUM_RTX_CODE || code == UNKNOWN || INSN_CHAIN_CODE_P(code))
        give_up(MIR_REASON_DAMAGED_INSN);
    const rtunion *field = x->u.fld;
    for (const char *format = GET_RTX_FORMAT(code); *format; format++, field++) {
        if (*format == 'e')
            hash = fold_rtx(hash, field->rt_rtx, depth);
        else if (*format == 'E')
            hash = fold_vector(hash, field->rt_rtvec, depth);
        else if (*format == 'i')
            hash = fold(hash, field->rt_uint);
        else if (*format == 's')
            hash = fold(hash, address_of(field->rt_str));
        else if (*format == 'p')
            hash = fold(hash, evaluate(SUBREG_BYTE(x)));
    }
    return hash;
}

[[gnu::noinline]] uint64_t fold_rare_node(uint64_t hash, const_rtx x, unsigned depth)
{
    switch (GET_CODE(x)) {
    case PARALLEL:
        return fold_vector(hash, XVEC(x, 0), depth);
    case IF_THEN_ELSE:
        hash = fold_rtx(fold_rtx(hash, XEXP(x, 0), depth), XEXP(x, 1), depth);
        return fold_rtx(hash, XEXP(x, 2), depth);
    case LABEL_REF:
        return fold_label(hash, XEXP(x, 0));
    case CODE_LABEL:
        return fold_label(hash, x);
    case SYMBOL_REF:
        return hash + address_of(XSTR(x, 0));
    case PC:
        return hash;
    default:
        return fold_by_format(hash + x->volatil, x, depth);
    }
}

inline bool is_binary(enum rtx_class kind)
{
    return kind == RTX_BIN_ARITH || kind == RTX_COMM_ARITH || kind == RTX_COMPARE ||
           kind == RTX_COMM_COMPARE;
}

/* Loops on the last operand of the common codes. The node's address counts, so that a pass which
   shares equal RTL is seen to change it. */
uint64_t fold_node(uint64_t hash, const_rtx x, unsigned depth)
{
    for (;; depth++) {
        if (depth > MAX_DEPTH || --nodes_left < 0)
            give_up(MIR_REASON_RTL_TOO_LARGE);
        hash = fold(hash, code_and_mode(x) + address_of(x));
        rtx_code code = GET_CODE(x);
        enum rtx_class kind = code < NUM_RTX_CODE ? GET_RTX_CLASS(code) : RTX_EXTRA;
        if (code == SET || is_binary(kind)) {
            hash = fold_rtx(hash, XEXP(x, 0), depth);
            x = XEXP(x, 1);
        } else if (code == MEM) {
            hash += address_of(MEM_ATTRS(x)) + x->volatil + x->unchanging * 2ULL + x->call * 4ULL;
            x = XEXP(x, 0);
        } else if (code == CLOBBER || code == USE || kind == RTX_UNARY) {
            x = XEXP(x, 0);
        } else {
            return fold_rare_node(hash, x, depth);
        }
        if (!x || REG_P(x) || CONST_INT_P(x))
            return fold_rtx(hash, x, depth);
    }
}

inline const_rtx checked_link(const_rtx link, unsigned position)
{
    rtx_code code = GET_CODE(link);
    if (position > MAX_LIST_LENGTH || (code != EXPR_LIST && code != INT_LIST && code != INSN_LIST))
        give_up(MIR_REASON_DAMAGED_INSN);
    return link;
}

[[gnu::noinline]] uint64_t fold_note(uint64_t hash, const rtx_insn *insn, const_rtx note)
{
    reg_note kind = REG_NOTE_KIND(note);
    if (GET_CODE(note) != EXPR_LIST)
        return hash;
    const_rtx value = XEXP(note, 0);
    switch (kind) {
    case REG_DEAD:
    case REG_UNUSED:
        if (!value)
            give_up(MIR_REASON_DAMAGED_INSN);
        return fold(hash + kind, REGNO(value));
    case REG_EQUAL:
    case REG_EQUIV:
        if (!value || GET_CODE(value) >= NUM_RTX_CODE)
            give_up(MIR_REASON_DAMAGED_INSN);
        if (CONSTANT_P(value) || may_describe_libcall(insn, value) ||
            (kind == REG_EQUAL && is_pseudo_arithmetic(value)))
            return fold_rtx(hash, value, 0);
        return hash;
    case REG_ARGS_SIZE:
    case REG_EH_REGION:
        return fold_rtx(hash + kind, value, 0);
    case REG_CALL_DECL:
    case REG_NORETURN:
    case REG_NON_LOCAL_GOTO:
    case REG_SETJMP:
    case REG_STACK_CHECK:
        return fold(hash + kind, address_of(value));
    default:
        return hash;
    }
}

[[gnu::noinline]] uint64_t fold_call(uint64_t hash, const rtx_insn *call)
{
    unsigned position = 0;
    for (const_rtx link = CALL_INSN_FUNCTION_USAGE(call); link; link = XEXP(link, 1)) {
        if (GET_CODE(checked_link(link, position++)) != EXPR_LIST)
            give_up(MIR_REASON_DAMAGED_INSN);
        hash = fold_rtx(hash, XEXP(link, 0), 0);
    }
    return fold(hash, call->jump | call->unchanging << 1 | call->return_val << 2 | call->call << 3);
}

[[gnu::always_inline]] inline uint64_t fingerprint_real_insn(const rtx_insn *insn)
{
    nodes_left = MAX_NODES;
    uint64_t hash = fold(INSN_LOCATION(insn), insn->frame_related + 2U * reload_completed);
    hash = fold_rtx(hash + GET_CODE(insn), PATTERN(insn), 0);
    unsigned position = 0;
    for (const_rtx note = REG_NOTES(insn); note; note = XEXP(note, 1)) {
        reg_note kind = REG_NOTE_KIND(checked_link(note, position++));
        bool is_kill = kind == REG_DEAD || kind == REG_UNUSED;
        if (!is_kill || !XEXP(note, 0) || is_stack_position(XEXP(note, 0)))
            hash = fold_note(hash, insn, note);
    }
    if (CALL_P(insn))
        hash = fold_call(hash, insn);
    else if (JUMP_P(insn))
        hash = fold(hash, CROSSING_JUMP_P(insn));
    return hash | 1;
}

/* 0 for a debug insn that can mention no register. */
inline uint64_t fingerprint_debug_insn(const rtx_insn *insn)
{
    nodes_left = MAX_NODES;
    const_rtx pattern = PATTERN(insn);
    if (pattern && GET_CODE(pattern) == DEBUG_MARKER)
        return 0;
    if (!pattern || GET_CODE(pattern) != VAR_LOCATION)
        return fold_rtx(1, pattern, 0) | 1;
    const_rtx value = PAT_VAR_LOCATION_LOC(pattern);
    if (value && (GET_CODE(value) == DEBUG_EXPR || CONST_INT_P(value) ||
                  (GET_CODE(value) == CLOBBER && XEXP(value, 0) == const0_rtx)))
        return 0;
    return fold_rtx(2, value, 0) | 1;
}

void reserve_slots()
{
    uint32_t needed = get_max_uid();
    if (needed <= importer.slot_count)
        return;
    uint32_t count = needed + needed / 8 + 32;
    insn_slot *slots = MIR_NEW_RAW(&importer.pool->arena, insn_slot, count);
    memset(slots + importer.slot_count, 0, (count - importer.slot_count) * sizeof *slots);
    if (importer.slot_count)
        memcpy(slots, importer.slots, importer.slot_count * sizeof *slots);
    mir_discard(&importer.pool->arena, importer.slots, importer.slot_count * sizeof *slots);
    importer.slots = slots;
    importer.slot_count = count;
}

/* Null if the insn cannot be told from another. */
inline insn_slot *claim_slot(rtx_insn *insn)
{
    uint32_t uid = INSN_UID(insn);
    if (uid < importer.slot_count && importer.slots[uid].survey != importer.survey) {
        insn_slot *slot = &importer.slots[uid];
        slot->survey = importer.survey;
        slot->rtl = insn;
        return slot;
    }
    if (uid >= importer.slot_count)
        record_fault(MIR_CHECK_INSN_CHAIN, nullptr, "leaves an insn with UID %u, which is unissued",
                     uid);
    else if (importer.slots[uid].rtl == insn)
        record_fault(MIR_CHECK_INSN_CHAIN, insn, "makes the insn chain run into insn %u twice",
                     uid);
    else
        record_fault(MIR_CHECK_INSN_CHAIN, insn, "leaves two insns with UID %u", uid);
    return nullptr;
}

inline void mark_changed(survey_result &survey, rtx_insn *insn, uint64_t fingerprint)
{
    *MIR_PUSH(importer.scratch, &survey.changed) = {insn, fingerprint};
}

[[gnu::always_inline]] inline void survey_real_insn(survey_result &survey, rtx_insn *insn,
                                                    const insn_slot &slot)
{
    uint64_t fingerprint = fingerprint_real_insn(insn);
    /* GCC forgets and recomputes insn codes at will, so only a different one is a change. */
    if (fingerprint != slot.fingerprint || (INSN_CODE(insn) != slot.code && INSN_CODE(insn) != -1))
        mark_changed(survey, insn, fingerprint);
    survey.layout = fold(survey.layout, INSN_UID(insn));
    survey.item_bound++;
    if (TARGET_EXPOSES_CYCLES) {
        survey.layout += importer.reorganized && GET_MODE(insn) == TImode;
        survey.item_bound++;
    }
    if (JUMP_P(insn))
        survey.bookkeeping = fold(survey.bookkeeping, address_of(JUMP_LABEL(insn)));
    if (!NONJUMP_INSN_P(insn) || cfun->can_throw_non_call_exceptions)
        survey.block_bound++;
}

bool survey_sequence(survey_result &survey, const rtx_sequence *sequence)
{
    if (!XVEC(sequence, 0) || sequence->len() < 1 || sequence->len() > MIR_MAX_ARGUMENTS)
        give_up(MIR_REASON_DAMAGED_INSN);
    for (int i = 0; i < sequence->len(); i++) {
        rtx element = sequence->element(i);
        if (!element || !NONDEBUG_INSN_P(element))
            give_up(MIR_REASON_DAMAGED_INSN);
        rtx_insn *member = sequence->insn(i);
        const insn_slot *slot = claim_slot(member);
        if (!slot)
            return false;
        survey_real_insn(survey, member, *slot);
        survey.layout = fold(survey.layout, code_and_mode(member) + member->in_struct +
                                                member->unchanging * 2U + i * 4ULL);
        survey.item_bound++;
    }
    return true;
}

void survey_table(survey_result &survey, const rtx_insn *table)
{
    const_rtx body = PATTERN(table);
    if (!body || (GET_CODE(body) != ADDR_VEC && GET_CODE(body) != ADDR_DIFF_VEC))
        give_up(MIR_REASON_DAMAGED_INSN);
    const_rtvec labels = XVEC(body, GET_CODE(body) == ADDR_DIFF_VEC);
    if (!labels)
        give_up(MIR_REASON_DAMAGED_INSN);
    for (int i = 0; i < GET_NUM_ELEM(labels); i++) {
        const_rtx entry = labels->elem[i];
        if (!entry || GET_CODE(entry) != LABEL_REF)
            give_up(MIR_REASON_DAMAGED_INSN);
        survey.layout = fold_label(survey.layout, XEXP(entry, 0));
    }
}

inline void survey_note(survey_result &survey, rtx_insn *note, const insn_slot &slot)
{
    int kind = NOTE_KIND(note);
    if (kind != NOTE_INSN_CFI && kind != NOTE_INSN_PROLOGUE_END &&
        kind != NOTE_INSN_SWITCH_TEXT_SECTIONS) {
        survey.block_bound += kind == NOTE_INSN_BASIC_BLOCK;
        return;
    }
    if (slot.fingerprint != kind + 1ULL)
        mark_changed(survey, note, kind + 1ULL);
    survey.layout = fold(survey.layout, INSN_UID(note));
    survey.item_bound++;
    survey.block_bound++;
}

/* The pass has pushed the slots, and much of the RTL, out of the nearest caches. */
inline void prefetch_for(const_rtx insn)
{
    if (!insn || !INSN_CHAIN_CODE_P(GET_CODE(insn)))
        return;
    __builtin_prefetch(insn->u.fld[1].rt_rtx);
    __builtin_prefetch(insn->u.fld[3].rt_rtx);
    if (static_cast<uint32_t>(INSN_UID(insn)) < importer.slot_count)
        __builtin_prefetch(&importer.slots[INSN_UID(insn)]);
}

/* False if the walk cannot go on. */
inline bool survey_insn(survey_result &survey, rtx_insn *insn)
{
    if (!INSN_CHAIN_CODE_P(GET_CODE(insn)))
        give_up(MIR_REASON_DAMAGED_CFG);
    const insn_slot *slot = claim_slot(insn);
    if (!slot)
        return false;
    if (BARRIER_P(insn)) {
        survey.layout = fold(survey.layout, 0);
        survey.block_bound++;
        return true;
    }
    if (importer.has_cfg)
        survey.bookkeeping = fold(survey.bookkeeping, address_of(BLOCK_FOR_INSN(insn)));
    if (NOTE_P(insn)) {
        survey_note(survey, insn, *slot);
    } else if (DEBUG_INSN_P(insn)) {
        uint64_t fingerprint = fingerprint_debug_insn(insn);
        if (fingerprint != slot->fingerprint)
            mark_changed(survey, insn, fingerprint);
        if (fingerprint)
            survey.layout = fold(survey.layout, INSN_UID(insn));
        survey.item_bound += fingerprint != 0;
    } else if (LABEL_P(insn)) {
        survey.layout = fold(survey.layout, INSN_UID(insn));
        survey.bookkeeping = fold(survey.bookkeeping, LABEL_NUSES(insn));
        survey.block_bound++;
    } else if (JUMP_TABLE_DATA_P(insn)) {
        survey_table(survey, insn);
        survey.block_bound++;
    } else if (const rtx_sequence *sequence = sequence_in(insn)) {
        return survey_sequence(survey, sequence);
    } else {
        survey_real_insn(survey, insn, *slot);
    }
    return true;
}

uint64_t fold_edges(uint64_t hash, const vec<edge, va_gc> *edges)
{
    for (unsigned i = 0; i < vec_safe_length(edges); i++) {
        const_edge link = (*edges)[i];
        if (!link || !link->src || !link->dest)
            give_up(MIR_REASON_DAMAGED_CFG);
        hash = fold(hash, address_of(link->src) * 3 + address_of(link->dest) +
                              (link->flags & (EDGE_FALLTHRU | EDGE_COMPLEX)));
    }
    return hash;
}

/* In cfglayout mode the chain shows neither where a block falls to nor the table of its jump. */
void survey_block_end(survey_result &survey, basic_block block)
{
    const_edge fall = find_fallthru_edge(block->succs);
    survey.layout =
        fold(survey.layout, address_of(block) * 3 + address_of(fall ? fall->dest : nullptr));
    survey.block_bound++;
    if (block->index < NUM_FIXED_BLOCKS)
        return;
    const rtx_insn *end = BB_END(block);
    survey.layout = fold(survey.layout, address_of(BB_HEAD(block)));
    if (!end || !JUMP_P(end))
        return;
    if (const rtx_jump_table_data *table = table_after(JUMP_LABEL(end)))
        survey_table(survey, table);
}

void survey_cfg(survey_result &survey)
{
    int left = last_basic_block_for_fn(cfun);
    basic_block exit = EXIT_BLOCK_PTR_FOR_FN(cfun);
    uint64_t hash = survey.bookkeeping;
    for (basic_block block = ENTRY_BLOCK_PTR_FOR_FN(cfun); block != exit; block = block->next_bb) {
        if (!block || left-- == 0)
            give_up(MIR_REASON_DAMAGED_CFG);
        hash = fold_edges(fold_edges(hash, block->succs), block->preds);
        if (block->index >= NUM_FIXED_BLOCKS) {
            if (!(block->flags & BB_RTL) || !block->il.x.rtl)
                give_up(MIR_REASON_DAMAGED_CFG);
            hash = fold(hash + BB_PARTITION(block),
                        address_of(BB_HEAD(block)) * 3 + address_of(BB_END(block)));
        }
        if (importer.in_cfglayout)
            survey_block_end(survey, block);
    }
    survey.bookkeeping = fold_edges(hash, exit->preds);
}

void survey_landing_pads(survey_result &survey)
{
    for (unsigned i = 1; cfun->eh && i < vec_safe_length(cfun->eh->lp_array); i++)
        if (eh_landing_pad pad = (*cfun->eh->lp_array)[i])
            survey.layout = fold(survey.layout, address_of(pad->landing_pad));
}

} // namespace

bool is_in_chain(const_rtx x)
{
    return x && INSN_CHAIN_CODE_P(GET_CODE(x)) && import_find_insn(INSN_UID(x)) == x;
}

survey_result survey_chain()
{
    reserve_slots();
    importer.survey++;
    survey_result survey = {};
    for (rtx_insn *insn = get_insns(); insn; insn = static_cast<rtx_insn *>(XEXP(insn, 1))) {
        prefetch_for(XEXP(insn, 1));
        if (!survey_insn(survey, insn)) {
            survey.cut_short = true;
            break;
        }
        if (XEXP(insn, 0) != survey.stop)
            record_fault(MIR_CHECK_INSN_CHAIN, insn,
                         "leaves PREV_INSN of insn %d at odds with the insn before it",
                         INSN_UID(insn));
        survey.stop = insn;
    }
    if (!survey.stop)
        give_up(MIR_REASON_DAMAGED_CFG);
    if (!survey.cut_short && survey.stop != get_last_insn()) {
        record_fault(MIR_CHECK_INSN_CHAIN, survey.stop,
                     "ends the insn chain at insn %d, which is not the last insn",
                     INSN_UID(survey.stop));
        survey.cut_short = true;
    }
    if (importer.has_cfg)
        survey_cfg(survey);
    survey_landing_pads(survey);
    return survey;
}
