/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads modes, registers and expressions. */
#include "core/text/parser.h"

static const char *register_name(const void *registers, mir_map_value value)
{
    return ((const mir_register *)registers)[value.number - 1].name;
}

static const char *code_name(const void *unused, mir_map_value value)
{
    (void)unused;
    return mir_code_name((mir_code)(value.number - 1));
}

mir_map_value *mir_find_register(mir_parser *in, mir_span name)
{
    return mir_find_named(in->arena, &in->register_numbers, name, register_name,
                          in->registers.items);
}

const mir_mode *mir_read_mode(mir_parser *in)
{
    const char *at = mir_here(in);
    mir_span name = mir_read_name(in, "a mode");
    const mir_mode *mode = mir_mode_named(in->pool, name);
    if (!mode)
        mir_fail_unknown(in, at, "mode", name, NULL);
    return mode;
}

static const mir_mode *integer_mode(mir_parser *in, uint32_t size, const char *at)
{
    const mir_mode *mode = mir_integer_mode(in->pool, size);
    if (!mode)
        MIR_FAIL(in, at, "this needs a mode, since no integer mode has %u bytes", size);
    return mode;
}

uint32_t mir_read_hard_register(mir_parser *in)
{
    const char *at = mir_here(in);
    if (!mir_accept(in, '$'))
        mir_fail_expecting(in, "a hard register such as '$r0'");
    mir_span name = mir_read_name(in, "a register's name");
    uint64_t number = mir_find_register(in, name)->number;
    if (!number)
        mir_fail_unknown(in, at, "register", name, NULL);
    return (uint32_t)number - 1;
}

uint32_t mir_read_register(mir_parser *in)
{
    if (!mir_accept(in, '%'))
        return mir_read_hard_register(in);
    uint32_t bias = in->machine->virtual_bias;
    uint32_t number =
        bias + (uint32_t)mir_read_number(in, "a virtual register's number",
                                         in->machine->register_count - bias, MIR_MAX_VIRTUAL);
    if (number >= in->register_limit)
        in->register_limit = number + 1;
    return number;
}

static const mir_mode *implied_mode(mir_parser *in, uint32_t number, const char *at)
{
    const mir_machine *machine = in->machine;
    if (number < machine->register_count) {
        if (machine->registers[number].flags & MIR_REGISTER_FLAGS)
            return mir_mode_named(in->pool, (mir_span){"CC", 2});
        return integer_mode(in, machine->registers[number].size, at);
    }
    const char *spelled =
        mir_map_get(&mir_look_ahead(in)->modes, number - machine->virtual_bias).constant;
    if (!spelled)
        return integer_mode(in, machine->word_size, at);
    mir_span name = {spelled, 0};
    while (mir_name_bytes[(unsigned char)spelled[name.length]])
        name.length++;
    const mir_mode *mode = mir_mode_named(in->pool, name);
    if (!mode)
        mir_fail_unknown(in, at, "mode, given elsewhere to this register,", name, NULL);
    return mode;
}

static const mir_expr *read_reg(mir_parser *in)
{
    const char *at = in->cursor.at;
    const mir_machine *machine = in->machine;
    uint32_t number = mir_read_register(in);
    const mir_mode *mode =
        mir_accept_joined(in, ':') ? mir_read_mode(in) : implied_mode(in, number, at);
    if (number >= machine->register_count)
        return mir_reg(in->pool, mode, number, 0);
    uint32_t span = mir_natural_span(machine, number, mode);
    if (mir_accept_joined(in, '/'))
        span = (uint32_t)mir_read_number(in, "a register's span", 1, MIR_MAX_HARD_REGISTERS);
    if (span > machine->register_count - number)
        MIR_FAIL(in, at, "this spans %u registers, and so runs past the last one", span);
    return mir_reg(in->pool, mode, number, span);
}

static bool at_label(const char *at)
{
    return at[0] == 'L' && mir_is_digit(at[1]);
}

bool mir_at_expr(mir_parser *in)
{
    const char *at = mir_here(in);
    return *at == '(' || *at == '$' || *at == '%' || *at == '-' || *at == '@' ||
           mir_is_digit(*at) || at_label(at) || mir_at_block_name(at);
}

static const mir_expr *read_leaf(mir_parser *in)
{
    const char *at = in->cursor.at;
    if (*at == '$' || *at == '%')
        return read_reg(in);
    mir_expr draft = {.code = MIR_LABEL, .mode = &mir_void_mode};
    if (mir_accept_joined(in, '@')) {
        draft.code = MIR_SYMBOL;
        draft.name = mir_read_interned(in, "a symbol's name");
        draft.mode = integer_mode(in, in->machine->pointer_size, at);
    } else if (at_label(at)) {
        in->cursor.at++;
        draft.number = mir_read_unsigned(in, "a label's number");
    } else if (mir_at_block_name(at)) {
        draft.number = mir_label_of_block(in, mir_read_block_id(in), at);
    } else {
        draft.code = MIR_CONST;
        draft.number = mir_read_number(in, mir_at_expr(in) ? "a constant" : "an expression",
                                       INT64_MIN, INT64_MAX);
    }
    return mir_intern_expr(in->pool, &draft);
}

/* In the blocks, where the machine is settled, the same text is always the same leaf. */
static const mir_expr *recall_leaf(mir_parser *in)
{
    const char *start = in->cursor.at;
    const char *end = start;
    uint32_t hash = 0;
    for (; mir_name_bytes[(unsigned char)*end] || *end == ':'; end++)
        hash = (hash + (unsigned char)*end) * 0x9e3779b1U;
    size_t length = (size_t)(end - start);
    if (length == 0 || *end == '/' || *end == '"' || !in->function->machine)
        return read_leaf(in);
    mir_recent *slot = &in->leaves[hash >> (32 - MIR_RECENT_BITS)];
    if (slot->text.length == length && memcmp(slot->text.text, start, length) == 0) {
        in->cursor.at = end;
        return slot->expr;
    }
    const mir_expr *leaf = read_leaf(in);
    if (in->cursor.at == end)
        *slot = (mir_recent){{start, length}, leaf};
    return leaf;
}

static mir_code read_code(mir_parser *in)
{
    mir_span word = mir_read_word(in);
    mir_map_value *slot = mir_find_named(in->arena, &in->reader->codes, word, code_name, NULL);
    if (slot->number)
        return (mir_code)(slot->number - 1);
    mir_code code = mir_code_named(word.text, word.length);
    if (code == MIR_CODE_COUNT)
        mir_fail_unknown(in, word.text, "expression code", word, NULL);
    if (code == MIR_REG || code == MIR_BLOCK)
        MIR_FAIL(in, word.text, "write %s",
                 code == MIR_REG ? "a register as $NAME:MODE or %N:MODE" : "a block as bbN");
    slot->number = code + 1;
    return code;
}

static bool read_access_field(mir_parser *in, mir_span word, mir_access *access)
{
    if (mir_span_is(word, "alias")) {
        access->alias_set = (int32_t)mir_read_setting(in, INT32_MIN, INT32_MAX);
    } else if (mir_span_is(word, "object")) {
        access->object = (uint32_t)mir_read_setting(in, 0, UINT32_MAX);
    } else if (mir_span_is(word, "offset")) {
        access->offset = mir_read_setting(in, INT64_MIN, INT64_MAX);
        access->flags |= MIR_ACCESS_OFFSET_KNOWN;
    } else if (mir_span_is(word, "size")) {
        access->size = mir_read_setting(in, 0, INT64_MAX);
    } else if (mir_span_is(word, "space")) {
        access->space = (uint32_t)mir_read_setting(in, 0, UINT32_MAX);
    } else if (mir_span_is(word, "align")) {
        mir_require_premises(in, word);
        access->align = mir_read_alignment(in);
    } else if (mir_span_is(word, "extent")) {
        mir_require_premises(in, word);
        access->extent = (uint32_t)mir_read_setting(in, 0, UINT32_MAX);
    } else if (mir_span_is(word, "reference")) {
        mir_require_premises(in, word);
        uint32_t number = (uint32_t)mir_read_setting(in, 0, UINT32_MAX);
        access->reference = mir_map_get(&in->references, number).constant;
        if (!access->reference)
            MIR_FAIL(in, word.text, "no earlier line defines reference %u", number);
    } else {
        const mir_word *flag = mir_find_word(mir_access_words, word.text, word.length);
        if (flag && flag->value == MIR_ACCESS_NO_TRAP)
            mir_require_premises(in, word);
        access->flags |= flag ? flag->value : 0;
        return flag != NULL;
    }
    return true;
}

static bool has_plain_number(const mir_expr *draft)
{
    return draft->code == MIR_SUBREG || draft->code == MIR_CONST || draft->code == MIR_LABEL;
}

/* What follows the arguments, and the closing parenthesis. */
static void read_fields(mir_parser *in, mir_expr *draft)
{
    mir_access access = {0};
    while (!mir_accept(in, ')')) {
        mir_span word = mir_read_word(in);
        if (draft->code == MIR_MEM && read_access_field(in, word, &access))
            continue;
        if (mir_span_is(word, "number") && !has_plain_number(draft)) {
            draft->number = mir_read_setting(in, INT64_MIN, INT64_MAX);
        } else if (mir_span_is(word, "span")) {
            draft->span = (uint16_t)mir_read_setting(in, 0, UINT16_MAX);
        } else if (mir_span_is(word, "name") && draft->code != MIR_MEM) {
            mir_expect(in, '=');
            draft->name = mir_read_interned(in, "a name");
        } else {
            in->cursor.at = word.text;
            mir_fail_expecting(in, "')'");
        }
    }
    if (draft->code == MIR_MEM)
        draft->access = mir_intern_access(in->pool, &access);
}

static const mir_expr *read_nested(mir_parser *in, unsigned depth);

static unsigned read_list(mir_parser *in, unsigned depth)
{
    unsigned count = 0;
    for (; mir_at_expr(in); count++) {
        if (count == MIR_MAX_ARGUMENTS)
            MIR_FAIL(in, in->cursor.at, "more than %d expressions in one list", MIR_MAX_ARGUMENTS);
        const mir_expr *expr = read_nested(in, depth);
        *MIR_PUSH(in->arena, &in->stack) = expr;
    }
    return count;
}

static const mir_expr *read_numbered(mir_parser *in, mir_expr *draft, unsigned depth)
{
    const mir_expr *inner = NULL;
    mir_expr expr = *draft;
    if (expr.code == MIR_SUBREG) {
        inner = read_nested(in, depth + 1);
        expr.args = &inner;
        expr.count = 1;
        expr.span = in->machine->word_size;
        expr.number = mir_read_number(in, "a subreg's offset", INT32_MIN, INT32_MAX);
    } else {
        expr.number = mir_read_number(in, "a number", INT64_MIN, INT64_MAX);
    }
    read_fields(in, &expr);
    return mir_intern_expr(in->pool, &expr);
}

static const mir_expr *read_tree(mir_parser *in, unsigned depth)
{
    const char *at = in->cursor.at++;
    mir_expr draft = {.code = read_code(in)};
    draft.mode = mir_accept_joined(in, ':') ? mir_read_mode(in) : &mir_void_mode;
    if (has_plain_number(&draft))
        return read_numbered(in, &draft, depth);
    if (draft.code == MIR_SYMBOL || mir_is_opaque(&draft))
        draft.name = mir_read_interned(in, "a name");
    draft.count = (uint16_t)read_list(in, depth + 1);
    read_fields(in, &draft);
    int arity = mir_code_arity(draft.code);
    if (arity >= 0 && arity != draft.count)
        MIR_FAIL(in, at, "'%s' takes %d argument%s, not %u", mir_code_name(draft.code), arity,
                 arity == 1 ? "" : "s", draft.count);
    in->stack.count -= draft.count;
    draft.args = draft.count ? in->stack.items + in->stack.count : NULL;
    return mir_intern_expr(in->pool, &draft);
}

/* A tree's text ends itself, so its first bytes are enough to find the one to compare it with. */
static const mir_expr *recall_tree(mir_parser *in, unsigned depth)
{
    const char *start = in->cursor.at;
    size_t left = (size_t)(in->cursor.end - start);
    uint64_t words[3];
    if (left < sizeof words || !in->function->machine)
        return read_tree(in, depth);
    memcpy(words, start, sizeof words);
    uint64_t hash = (words[0] + words[1] * 31 + words[2] * 961) * 0x9e3779b97f4a7c15ULL;
    mir_recent *slot = &in->trees[hash >> (64 - MIR_RECENT_BITS)];
    if (slot->expr && slot->text.length <= left && depth + slot->expr->depth <= MIR_MAX_DEPTH &&
        memcmp(slot->text.text, start, slot->text.length) == 0) {
        in->cursor.at += slot->text.length;
        return slot->expr;
    }
    const mir_expr *tree = read_tree(in, depth);
    *slot = (mir_recent){{start, (size_t)(in->cursor.at - start)}, tree};
    return tree;
}

static const mir_expr *read_nested(mir_parser *in, unsigned depth)
{
    const char *at = mir_here(in);
    if (depth > MIR_MAX_DEPTH)
        MIR_FAIL(in, at, "an expression is nested more than %d deep", MIR_MAX_DEPTH);
    return *at == '(' ? recall_tree(in, depth) : recall_leaf(in);
}

const mir_expr *mir_read_expr(mir_parser *in)
{
    return read_nested(in, 1);
}

unsigned mir_read_exprs(mir_parser *in)
{
    return read_list(in, 1);
}

mir_note mir_read_note(mir_parser *in)
{
    mir_note note = {mir_read_interned(in, "a note's name"), NULL};
    if (mir_at_expr(in))
        note.value = mir_read_expr(in);
    return note;
}
