/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads one line of a block into an item. */
#include "core/ir/operand_form.h"
#include "core/text/parser.h"

typedef struct item_draft {
    mir_item item;
    mir_insn insn; /* Its effects are at the bottom of the parser's stack, until it is made. */
    mir_call call;
    const char *start;
    const char *call_attribute; /* Where the first attribute is that only a call may have. */
    const mir_expr *new_predicate;
    bool has_kind;
} item_draft;

static void add_mark(mir_parser *in, mir_last_mark mark)
{
    *MIR_PUSH(in->arena, &in->marks) = mark;
}

static void read_operand_flag(mir_parser *in, mir_operand *operand, unsigned *said)
{
    static const mir_word directions[] = {
        {"def", MIR_OPERAND_DEF}, {"use", MIR_OPERAND_USE}, {"unused", 0}, {NULL, 0}};
    mir_span word = mir_read_word(in);
    const mir_word *found = mir_find_word(directions, word.text, word.length);
    if (found) {
        *said = 1;
        operand->flags |= found->value;
    } else if (mir_span_is(word, "tied")) {
        operand->flags |= MIR_OPERAND_TIED;
        operand->tied_to = *in->cursor.at == '=' ? (uint8_t)mir_read_setting(in, 0, UINT8_MAX) : 0;
    } else if (mir_span_is(word, "kill") || mir_span_is(word, "dead")) {
        unsigned direction = *word.text == 'k' ? MIR_REF_USE : MIR_REF_DEF;
        add_mark(in, (mir_last_mark){operand->value, 0, 0, direction, word.text});
    } else if ((found = mir_find_word(mir_operand_words, word.text, word.length))) {
        operand->flags |= found->value;
    } else {
        mir_fail_unknown(in, word.text, "operand flag", word, NULL);
    }
}

static void add_operand(mir_parser *in, mir_operand operand)
{
    if (in->operands.count == UINT16_MAX)
        MIR_FAIL(in, in->cursor.at, "more than %d operands", UINT16_MAX);
    *MIR_PUSH(in->arena, &in->operands) = operand;
}

/* Reads the flags that follow `value`. */
static void finish_operand(mir_parser *in, const mir_expr *value, bool on_left)
{
    mir_operand operand = {value, on_left ? MIR_OPERAND_DEF : 0, 0};
    unsigned said_direction = on_left;
    if (mir_accept_joined(in, '(')) {
        do
            read_operand_flag(in, &operand, &said_direction);
        while (mir_accept(in, ','));
        mir_expect(in, ')');
    }
    if (!said_direction)
        operand.flags |= MIR_OPERAND_USE;
    add_operand(in, operand);
}

static void read_operands(mir_parser *in, bool takes_blocks)
{
    do {
        if (takes_blocks && mir_at_block_name(mir_here(in))) {
            mir_expr block = {.code = MIR_BLOCK, .mode = &mir_void_mode};
            block.number = mir_read_block_id(in);
            finish_operand(in, mir_intern_expr(in->pool, &block), false);
        } else {
            finish_operand(in, mir_read_expr(in), false);
        }
    } while (mir_accept(in, ','));
}

/* `first` is the first definition, or null if there is none. */
static void read_operand_form(mir_parser *in, mir_insn *insn, const mir_expr *first)
{
    if (first) {
        finish_operand(in, first, true);
        while (mir_accept(in, ','))
            finish_operand(in, mir_read_expr(in), true);
        mir_expect(in, '=');
    }
    if (mir_at_expr(in))
        mir_fail_expecting(in, "an opcode such as 'copy'");
    insn->flags = MIR_INSN_OPERAND_FORM;
    insn->opcode = mir_read_interned(in, "an instruction");
    insn->operands = in->operands.items;
    insn->operand_count = (uint16_t)in->operands.count;
    if (!mir_at_line_end(in) && *in->cursor.at != '[')
        read_operands(in, mir_phis(in->function->target)->is_phi(insn));
}

static const mir_word *accept_kind(mir_parser *in)
{
    mir_span word = mir_read_word(in);
    const mir_word *kind = mir_find_word(mir_insn_kind_words, word.text, word.length);
    if (!kind)
        in->cursor.at = word.text;
    return kind;
}

static void read_body(mir_parser *in, item_draft *draft)
{
    mir_insn *insn = &draft->insn;
    const mir_word *kind = accept_kind(in);
    if (kind) {
        draft->has_kind = true;
        insn->kind = (uint8_t)kind->value;
        if (!mir_at_line_end(in) && *in->cursor.at != '(' && *in->cursor.at != '[')
            insn->opcode = mir_read_interned(in, "the name of a pattern");
    } else {
        const mir_expr *first = mir_at_expr(in) ? mir_read_expr(in) : NULL;
        if (!first || mir_is_place(first)) {
            read_operand_form(in, insn, first);
            return;
        }
        *MIR_PUSH(in->arena, &in->stack) = first;
    }
    mir_read_exprs(in);
    if (in->stack.count > MIR_MAX_ARGUMENTS)
        MIR_FAIL(in, draft->start, "more than %d effects", MIR_MAX_ARGUMENTS);
    insn->effect_count = (uint16_t)in->stack.count;
}

static void read_predicate(mir_parser *in, item_draft *draft)
{
    bool negated = mir_accept(in, '!');
    if (negated && *mir_here(in) != '$' && *in->cursor.at != '%')
        mir_fail_expecting(in, "a register after '!'");
    const mir_expr *test = mir_read_expr(in);
    if (test->code == MIR_REG) {
        if (strncmp(in->cursor.at, "(new)", strlen("(new)")) == 0) {
            in->cursor.at += strlen("(new)");
            draft->new_predicate = test;
        }
        test = mir_binary(in->pool, negated ? MIR_EQ : MIR_NE, &mir_void_mode, test,
                          mir_const(in->pool, 0));
    }
    draft->insn.predicate = test;
}

static void read_marks(mir_parser *in, unsigned direction)
{
    do {
        mir_last_mark mark = {.direction = direction, .at = mir_here(in)};
        mark.reg = mir_read_register(in);
        if (mir_accept_joined(in, '/'))
            mark.nth = (uint32_t)mir_read_number(in, "the number of a read or write", 1, 32);
        add_mark(in, mark);
    } while (*mir_here(in) == '$' || *in->cursor.at == '%');
}

static void read_fit(mir_parser *in)
{
    mir_fit fit = {*in->cursor.at++ == 'y' ? MIR_FIT_ACCEPTED : 0, 0};
    const char *at = in->cursor.at;
    for (unsigned tied_to = 0; mir_is_digit(*in->cursor.at); in->cursor.at++) {
        tied_to = tied_to * 10 + (unsigned)(*in->cursor.at - '0');
        if (tied_to >= in->operands.count || tied_to > UINT8_MAX)
            MIR_FAIL(in, at, "this is tied to an operand that the instruction does not have");
        fit = (mir_fit){fit.flags | MIR_FIT_TIED, (uint8_t)tied_to};
    }
    if (mir_accept_joined(in, '&'))
        fit.flags |= MIR_FIT_EARLY_CLOBBER;
    *MIR_PUSH(in->arena, &in->fits) = fit;
}

static void read_fits(mir_parser *in, mir_insn *insn)
{
    do {
        const char *at = mir_here(in);
        unsigned before = in->fits.count;
        while (*in->cursor.at == 'y' || *in->cursor.at == 'n')
            read_fit(in);
        if (in->cursor.at == at && !mir_accept(in, '-'))
            mir_fail_expecting(in, "an alternative such as 'yn0'");
        if (in->fits.count - before != in->operands.count)
            MIR_FAIL(in, at, "this alternative is for %u operands, but %u come before it",
                     in->fits.count - before, in->operands.count);
        if (insn->alternative_count++ == MIR_MAX_ARGUMENTS)
            MIR_FAIL(in, at, "more than %d alternatives", MIR_MAX_ARGUMENTS);
    } while (*mir_here(in) != ']');
}

static void read_insn_note(mir_parser *in)
{
    if (in->notes.count == MIR_MAX_ARGUMENTS)
        MIR_FAIL(in, in->cursor.at, "more than %d notes", MIR_MAX_ARGUMENTS);
    mir_note note = mir_read_note(in);
    *MIR_PUSH(in->arena, &in->notes) = note;
}

static bool read_call_attribute(mir_parser *in, item_draft *draft, mir_span word)
{
    const mir_word *flag = mir_find_word(mir_call_words, word.text, word.length);
    if (flag && flag->value == MIR_CALL_MAY_LOOP)
        mir_require_premises(in, word);
    if (flag) {
        draft->call.flags |= flag->value;
    } else if (mir_span_is(word, "usage")) {
        if (draft->insn.flags & MIR_INSN_OPERAND_FORM)
            MIR_FAIL(in, word.text, "in operand form, a call's arguments are its usage");
        draft->call.usage_count += mir_read_exprs(in);
    } else if (mir_span_is(word, "convention")) {
        uint32_t number = mir_read_unsigned(in, "a convention's number");
        draft->call.convention = mir_convention_numbered(in, number, word.text);
    } else {
        return false;
    }
    if (!draft->call_attribute)
        draft->call_attribute = word.text;
    return true;
}

static bool read_insn_attribute(mir_parser *in, item_draft *draft, mir_span word)
{
    mir_insn *insn = &draft->insn;
    const mir_word *flag = NULL;
    if (mir_span_is(word, "at")) {
        insn->location = mir_read_location(in);
    } else if (mir_span_is(word, "operands")) {
        if (in->operands.count || insn->alternative_count || (insn->flags & MIR_INSN_OPERAND_FORM))
            MIR_FAIL(in, word.text, "operands are given once, and before their fits");
        read_operands(in, false);
    } else if (mir_span_is(word, "fits")) {
        read_fits(in, insn);
    } else if (mir_span_is(word, "note")) {
        read_insn_note(in);
    } else if (mir_span_is(word, "equal")) {
        insn->equal = mir_read_expr(in);
    } else if ((flag = mir_find_word(mir_insn_words, word.text, word.length))) {
        insn->flags |= flag->value;
    } else {
        return read_call_attribute(in, draft, word);
    }
    return true;
}

static bool read_item_attribute(mir_parser *in, mir_item *item, mir_span word)
{
    const mir_word *found = NULL;
    if (mir_span_is(word, "kill") || mir_span_is(word, "dead"))
        read_marks(in, *word.text == 'k' ? MIR_REF_USE : MIR_REF_DEF);
    else if (mir_span_is(word, "issue") && item->phase != MIR_TRANSFER)
        item->phase = MIR_ISSUE;
    else if ((found = mir_find_word(mir_when_words, word.text, word.length)))
        item->when = (uint8_t)found->value;
    else if ((found = mir_find_word(mir_item_words, word.text, word.length)))
        item->flags |= found->value;
    else
        return false;
    return true;
}

static void read_attributes(mir_parser *in, item_draft *draft)
{
    bool transfer = draft->item.phase == MIR_TRANSFER;
    while (mir_accept(in, '[')) {
        do {
            mir_span word = mir_read_word(in);
            if (word.length == 0)
                mir_fail_expecting(in, "an attribute or ']'");
            if ((transfer || !read_insn_attribute(in, draft, word)) &&
                !read_item_attribute(in, &draft->item, word))
                mir_fail_unknown(in, word.text, transfer ? "attribute of a transfer" : "attribute",
                                 word, NULL);
        } while (!mir_accept(in, ']'));
    }
    if (!mir_at_line_end(in))
        mir_fail_expecting(in, "'[' or the end of the line");
}

static mir_insn_kind kind_of_effects(const mir_insn *insn)
{
    for (unsigned i = 0; i < insn->effect_count; i++)
        if (insn->effects[i]->has & MIR_HAS_CALL)
            return MIR_INSN_CALL;
    return mir_jump_target(insn) ? MIR_INSN_JUMP : MIR_INSN_PLAIN;
}

static void gather_lists(mir_parser *in, item_draft *draft)
{
    mir_insn *insn = &draft->insn;
    if (draft->new_predicate) {
        if (insn->alternative_count)
            MIR_FAIL(in, draft->start, "an instruction with fits cannot have a (new) predicate");
        add_operand(in, (mir_operand){draft->new_predicate,
                                      MIR_OPERAND_USE | MIR_OPERAND_IMPLICIT | MIR_OPERAND_NEW, 0});
    }
    insn->effects = in->stack.items;
    insn->operands = in->operands.items;
    insn->operand_count = (uint16_t)in->operands.count;
    insn->fits = in->fits.items;
    insn->notes = in->notes.items;
    insn->note_count = (uint16_t)in->notes.count;
    if (draft->call.usage_count)
        draft->call.usage = in->stack.items + insn->effect_count;
    for (unsigned i = 0; i < insn->operand_count; i++)
        if (insn->operands[i].tied_to >= insn->operand_count)
            MIR_FAIL(in, draft->start, "operand %u is tied to operand %u, which does not exist", i,
                     insn->operands[i].tied_to);
}

static const mir_insn *make_insn(mir_parser *in, item_draft *draft)
{
    mir_insn *insn = &draft->insn;
    gather_lists(in, draft);
    if (insn->flags & MIR_INSN_OPERAND_FORM) {
        const char *fault = mir_operand_form_fault(in->arena, insn);
        if (fault)
            MIR_FAIL(in, draft->start, "'%s' %s", insn->opcode, fault);
        insn->kind = mir_operand_form_kind(insn);
    } else if (!draft->has_kind) {
        insn->kind = kind_of_effects(insn);
    }
    if (insn->kind == MIR_INSN_CALL)
        insn->call = &draft->call;
    else if (draft->call_attribute)
        MIR_FAIL(in, draft->call_attribute, "only a call can have this attribute");
    return mir_share_insn(in->reader, mir_make_insn(in->pool, in->function->machine, insn));
}

static uint32_t marked_refs(mir_parser *in, const mir_insn *insn, const mir_last_mark *mark)
{
    uint32_t mask = mark->expr ? mir_refs_of_expr(insn, mark->expr, mark->direction)
                               : mir_refs_of_register(insn, mark->reg, mark->direction);
    for (uint32_t skipped = 1; skipped < mark->nth; skipped++)
        mask &= mask - 1;
    if (mark->nth)
        mask &= 0 - mask;
    /* Only the first 32 references have a flag, and a later one is not an error. */
    if (!mask && insn->ref_count <= 32)
        MIR_FAIL(in, mark->at, "%s",
                 mark->direction == MIR_REF_USE
                     ? "'kill' is for a register that the instruction reads"
                     : "'dead' is for a register that the instruction writes");
    return mask;
}

static uint32_t read_uid(mir_parser *in)
{
    if (!mir_is_digit(*mir_here(in))) {
        if (mir_look_ahead(in)->last_uid == UINT32_MAX)
            MIR_FAIL(in, in->cursor.at, "no UID is left for this instruction");
        return ++in->ahead.last_uid;
    }
    uint32_t uid = mir_read_unsigned(in, "a UID");
    mir_expect(in, ':');
    return uid;
}

static mir_bond read_bond(mir_parser *in)
{
    if (!mir_accept(in, '|'))
        return mir_accept_word(in, "then") ? MIR_NEW_STEP : MIR_NEW_PACKET;
    mir_expect(in, '|');
    return MIR_SAME_STEP;
}

mir_item mir_read_item(mir_parser *in)
{
    item_draft draft = {.insn.opcode = "", .call.convention = in->function->abi.convention};
    in->stack.count = in->operands.count = in->fits.count = in->notes.count = in->marks.count = 0;
    draft.item.bond = read_bond(in);
    draft.start = mir_here(in);
    if (mir_accept_word(in, "transfer")) {
        if (in->transferred == in->issued.count)
            MIR_FAIL(in, draft.start, "no instruction with [issue] waits for this transfer");
        draft.item.phase = MIR_TRANSFER;
        read_attributes(in, &draft);
        draft.item.insn = in->issued.items[in->transferred++].insn;
    } else {
        draft.insn.uid = read_uid(in);
        if (mir_accept_word(in, "if"))
            read_predicate(in, &draft);
        read_body(in, &draft);
        read_attributes(in, &draft);
        draft.item.insn = make_insn(in, &draft);
    }
    for (unsigned i = 0; i < in->marks.count; i++)
        draft.item.last |= marked_refs(in, draft.item.insn, &in->marks.items[i]);
    return draft.item;
}
