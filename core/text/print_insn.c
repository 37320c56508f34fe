/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Prints instructions, with the flags that a capture puts on them. */
#include "core/ir/operand_form.h"
#include "core/text/printer.h"

/* A list that opens with its first word, so that an empty one prints nothing. */
typedef struct word_list {
    mir_printer *out;
    const char *opening, *separator, *closing;
    bool open;
} word_list;

static void add_word(word_list *list, const char *word)
{
    mir_put(list->out, list->open ? list->separator : list->opening);
    mir_put(list->out, word);
    list->open = true;
}

static void add_flags(word_list *list, const mir_word *words, uint32_t flags)
{
    for (; flags && words->text; words++)
        if (flags & words->value)
            add_word(list, words->text);
}

static void close_list(word_list *list)
{
    if (list->open)
        mir_put(list->out, list->closing);
}

/* The flags of `last` that `(kill)` or `(dead)` on this operand would set, if it sets no others. */
static uint32_t inline_flags(const mir_item *item, const mir_operand *operand, unsigned direction)
{
    unsigned needed = direction == MIR_REF_USE ? MIR_OPERAND_USE : MIR_OPERAND_DEF;
    if (!item->last || !(item->insn->flags & MIR_INSN_OPERAND_FORM) || !(operand->flags & needed))
        return 0;
    uint32_t mask = mir_refs_of_expr(item->insn, operand->value, direction);
    return (item->last & mask) == mask ? mask : 0;
}

/* Returns the flags of `last` that it has shown. */
static uint32_t put_operand(mir_printer *out, const char *before, const mir_item *item,
                            const mir_operand *operand, bool on_left)
{
    mir_put_expr(out, before, operand->value);
    word_list list = {out, "(", ",", ")", false};
    bool defines = operand->flags & MIR_OPERAND_DEF;
    bool uses = operand->flags & MIR_OPERAND_USE;
    if (defines && !on_left)
        add_word(&list, "def");
    if (defines == uses)
        add_word(&list, uses ? "use" : "unused");
    add_flags(&list, mir_operand_words, operand->flags);
    if (operand->flags & MIR_OPERAND_TIED) {
        add_word(&list, "tied");
        mir_put_setting(out, "=", operand->tied_to);
    }
    uint32_t killed = inline_flags(item, operand, MIR_REF_USE);
    uint32_t dead = inline_flags(item, operand, MIR_REF_DEF);
    if (killed)
        add_word(&list, "kill");
    if (dead)
        add_word(&list, "dead");
    close_list(&list);
    return killed | dead;
}

/* An opcode that starts a line must not read as anything else that can. */
static void put_opcode(mir_printer *out, const char *before, const char *opcode)
{
    static const mir_word reserved[] = {{"end", 0},   {"then", 0},    {"transfer", 0},   {"if", 0},
                                        {"cases", 0}, {"live-in", 0}, {"successors", 0}, {NULL, 0}};
    size_t length = strlen(opcode);
    char letter = (char)(opcode[0] | 0x20);
    if (letter < 'a' || letter > 'z' || strncmp(opcode, "bb", 2) == 0 ||
        mir_find_word(reserved, opcode, length) ||
        mir_find_word(mir_insn_kind_words, opcode, length))
        mir_put_string(out, before, opcode);
    else
        mir_put_name(out, before, opcode);
}

static uint32_t put_operand_form(mir_printer *out, const mir_item *item)
{
    const mir_insn *insn = item->insn;
    uint32_t shown = 0;
    unsigned left = 0;
    for (; left < insn->operand_count; left++) {
        const mir_operand *operand = &insn->operands[left];
        if ((operand->flags & (MIR_OPERAND_DEF | MIR_OPERAND_IMPLICIT)) != MIR_OPERAND_DEF)
            break;
        shown |= put_operand(out, left ? ", " : " ", item, operand, true);
    }
    put_opcode(out, left ? " = " : " ", insn->opcode);
    for (unsigned i = left; i < insn->operand_count; i++)
        shown |= put_operand(out, i > left ? ", " : " ", item, &insn->operands[i], false);
    return shown;
}

static void put_rtl_form(mir_printer *out, const mir_insn *insn)
{
    mir_put_name(out, " ", mir_word_for(mir_insn_kind_words, insn->kind));
    if (out->function || insn->opcode[0])
        mir_put_name(out, " ", insn->opcode);
    for (unsigned i = 0; i < insn->effect_count; i++)
        mir_put_expr(out, " ", insn->effects[i]);
}

uint32_t mir_convention_number(mir_printer *out, const mir_convention *convention)
{
    size_t size = out->machine->register_count * sizeof *convention->preserved;
    for (uint64_t key = mir_hash_text((const char *)convention->preserved, size);; key++) {
        mir_map_value *slot = mir_map_at(out->text->arena, &out->convention_numbers, key);
        if (!slot->number) {
            *MIR_PUSH(out->text->arena, &out->conventions) = convention;
            slot->number = out->conventions.count;
        }
        uint32_t number = (uint32_t)slot->number - 1;
        if (memcmp(out->conventions.items[number]->preserved, convention->preserved, size) == 0)
            return number;
    }
}

static void put_call(mir_printer *out, const mir_insn *insn)
{
    const mir_call *call = insn->call;
    if (call->usage_count && !(insn->flags & MIR_INSN_OPERAND_FORM)) {
        for (uint32_t i = 0; i < call->usage_count; i++)
            mir_put_expr(out, i ? " " : " [usage ", call->usage[i]);
        mir_put(out, "]");
    }
    uint32_t number = out->function ? mir_convention_number(out, call->convention) : 0;
    if (number) {
        mir_put_number(out, " [convention ", number);
        mir_put(out, "]");
    }
}

static void put_fits(mir_printer *out, const mir_insn *insn)
{
    mir_put(out, " [fits");
    for (unsigned a = 0; a < insn->alternative_count; a++) {
        mir_put(out, insn->operand_count ? " " : " -");
        for (unsigned i = 0; i < insn->operand_count; i++) {
            mir_fit fit = insn->fits[(size_t)a * insn->operand_count + i];
            mir_put(out, fit.flags & MIR_FIT_ACCEPTED ? "y" : "n");
            if (fit.flags & MIR_FIT_TIED)
                mir_put_number(out, "", fit.tied_to);
            if (fit.flags & MIR_FIT_EARLY_CLOBBER)
                mir_put(out, "&");
        }
    }
    mir_put(out, "]");
}

static void put_location(mir_printer *out, const mir_location *location)
{
    const char *usual = out->function->location.file;
    mir_put(out, " [at ");
    if (!usual || strcmp(usual, location->file) != 0) {
        mir_put_string(out, "", location->file);
        mir_put(out, ":");
    }
    mir_put_number(out, "", location->line);
    mir_put_number(out, ":", location->column);
    mir_put(out, "]");
}

/* What a file holds and a message does not. */
static void put_facts(mir_printer *out, const mir_item *item)
{
    const mir_insn *insn = item->insn;
    if (insn->operand_count && !(insn->flags & MIR_INSN_OPERAND_FORM)) {
        for (unsigned i = 0; i < insn->operand_count; i++)
            put_operand(out, i ? ", " : " [operands ", item, &insn->operands[i], false);
        mir_put(out, "]");
    }
    if (insn->alternative_count)
        put_fits(out, insn);
    if (insn->equal) {
        mir_put_expr(out, " [equal ", insn->equal);
        mir_put(out, "]");
    }
    for (unsigned i = 0; i < insn->note_count; i++) {
        mir_put_note(out, " [note ", &insn->notes[i]);
        mir_put(out, "]");
    }
    if (insn->location.file)
        put_location(out, &insn->location);
}

/* Returns the flags of `last` that it has shown. */
static uint32_t put_insn(mir_printer *out, const mir_item *item)
{
    const mir_insn *insn = item->insn;
    uint32_t shown = 0;
    mir_put_number(out, "", insn->uid);
    mir_put(out, ":");
    if (insn->predicate)
        mir_put_expr(out, " if ", insn->predicate);
    if (insn->flags & MIR_INSN_OPERAND_FORM)
        shown = put_operand_form(out, item);
    else
        put_rtl_form(out, insn);
    word_list list = {out, " [", " ", "]", false};
    add_flags(&list, mir_insn_words, insn->flags);
    add_flags(&list, mir_call_words, insn->call ? insn->call->flags : 0);
    close_list(&list);
    if (insn->call)
        put_call(out, insn);
    if (out->function)
        put_facts(out, item);
    return shown;
}

static void put_last(mir_printer *out, const mir_insn *insn, uint32_t last, unsigned direction)
{
    word_list list = {out, direction == MIR_REF_USE ? " [kill " : " [dead ", " ", "]", false};
    for (uint32_t r = 0; r < insn->ref_count && r < 32 && last >> r; r++) {
        if (!(last >> r & 1) || !(insn->refs[r].flags & direction))
            continue;
        uint32_t all = mir_refs_of_register(insn, insn->refs[r].reg, direction);
        add_word(&list, "");
        mir_put_register(out, "", insn->refs[r].reg);
        if ((last & all) == all)
            last &= ~all;
        else
            mir_put_number(out, "/", 1 + __builtin_popcount(all & ((1U << r) - 1)));
    }
    close_list(&list);
}

void mir_put_item(mir_printer *out, const mir_item *item)
{
    if (item->bond != MIR_NEW_PACKET)
        mir_put(out, item->bond == MIR_SAME_STEP ? "|| " : "then ");
    uint32_t last = item->last;
    if (item->phase == MIR_TRANSFER)
        mir_put(out, "transfer");
    else
        last &= ~put_insn(out, item);
    put_last(out, item->insn, last, MIR_REF_USE);
    put_last(out, item->insn, last, MIR_REF_DEF);
    word_list list = {out, " [", " ", "]", false};
    if (item->phase == MIR_ISSUE)
        add_word(&list, "issue");
    if (item->when != MIR_ALWAYS)
        add_word(&list, mir_word_for(mir_when_words, item->when));
    add_flags(&list, mir_item_words, item->flags);
    close_list(&list);
}

const char *mir_show_insn(mir_arena *arena, const mir_machine *machine, const mir_insn *insn)
{
    mir_text text = {.arena = arena};
    put_insn(&(mir_printer){.text = &text, .machine = machine}, &(mir_item){.insn = insn});
    return text.bytes;
}
