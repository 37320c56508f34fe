/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads the header lines that version 2 adds: licences, symbols, and what is known of aliasing. */
#include "core/text/parser.h"

void mir_require_premises(mir_parser *in, mir_span word)
{
    if (in->function->lacks_premises)
        MIR_FAIL(in, word.text, "'%.*s' needs format version 2, but the file starts with 'mir 1'",
                 (int)word.length, word.text);
}

/* `keyword` has just been read. */
static void start_line(mir_parser *in, const char *keyword)
{
    mir_require_premises(in, (mir_span){in->cursor.at - strlen(keyword), strlen(keyword)});
}

void mir_read_licences(mir_parser *in)
{
    start_line(in, "licences");
    while (!mir_at_line_end(in))
        in->function->licences |= mir_read_listed(in, mir_licence_words, "licence");
}

static void read_symbol_setting(mir_parser *in, mir_symbol_facts *facts)
{
    mir_span word = mir_read_word(in);
    const mir_word *flag = mir_find_word(mir_symbol_words, word.text, word.length);
    if (flag) {
        facts->flags |= flag->value;
    } else if (mir_span_is(word, "base")) {
        mir_expect(in, '=');
        facts->base = mir_read_interned(in, "a symbol's name");
    } else if (mir_span_is(word, "offset")) {
        facts->offset = mir_read_setting(in, INT64_MIN, INT64_MAX);
    } else if (mir_span_is(word, "size")) {
        facts->size = (uint64_t)mir_read_setting(in, 0, INT64_MAX);
    } else if (mir_span_is(word, "align")) {
        facts->align = mir_read_alignment(in);
    } else {
        mir_fail_unknown(in, word.text, "symbol setting", word, NULL);
    }
}

void mir_read_symbol(mir_parser *in)
{
    start_line(in, "symbol");
    const char *at = mir_here(in);
    mir_symbol_facts *facts = MIR_NEW(in->arena, mir_symbol_facts, 1);
    facts->name = mir_read_interned(in, "a symbol's name");
    if (mir_facts_of_symbol(in->function, facts->name))
        MIR_FAIL(in, at, "symbol '%s' is already described", facts->name);
    while (!mir_at_line_end(in))
        read_symbol_setting(in, facts);
    if (facts->offset && !facts->base)
        MIR_FAIL(in, at, "symbol '%s' has an offset but no base", facts->name);
    mir_map_at(in->arena, in->symbols, mir_name_hash(facts->name))->constant = facts;
    if (facts->base)
        *MIR_PUSH(in->arena, &in->based_symbols) =
            (mir_based_symbol){facts, mir_position_of(in, at)};
}

void mir_read_alias_set(mir_parser *in)
{
    start_line(in, "alias-set");
    mir_alias_subset subset = {.outer = (int32_t)mir_read_number(in, "an alias set", 1, INT32_MAX)};
    if (!mir_accept_word(in, "contains"))
        mir_fail_expecting(in, "'contains'");
    do {
        subset.inner = (int32_t)mir_read_number(in, "an alias set", 0, INT32_MAX);
        mir_map_at(in->arena, in->alias_subsets, mir_alias_subset_key(subset))->number = 1;
    } while (!mir_at_line_end(in));
}

static uint32_t read_count(mir_parser *in, uint32_t most)
{
    return (uint32_t)mir_read_setting(in, 0, most);
}

/* A range that has a start and no span is open-ended. */
static bool read_within(mir_parser *in, mir_span word, mir_range *within)
{
    if (mir_span_is(word, "from")) {
        within->start = mir_read_setting(in, INT64_MIN, INT64_MAX);
        within->size = within->size ? within->size : MIR_OPEN_ENDED;
    } else if (mir_span_is(word, "span")) {
        within->size = (uint64_t)mir_read_setting(in, 1, (int64_t)MIR_OPEN_ENDED);
    } else {
        return false;
    }
    return true;
}

static void read_reference_setting(mir_parser *in, mir_reference *reference)
{
    mir_span word = mir_read_word(in);
    const mir_word *flag = mir_find_word(mir_reference_words, word.text, word.length);
    if (flag)
        reference->flags |= flag->value;
    else if (mir_span_is(word, "pointer"))
        reference->pointer = read_count(in, UINT32_MAX);
    else if (mir_span_is(word, "size"))
        reference->size = read_count(in, UINT32_MAX);
    else if (mir_span_is(word, "base-alias"))
        reference->base_alias_set = (int32_t)read_count(in, INT32_MAX);
    else if (mir_span_is(word, "pointee"))
        reference->pointee_size = read_count(in, UINT32_MAX);
    else if (mir_span_is(word, "clique"))
        reference->clique = (uint16_t)read_count(in, UINT16_MAX);
    else if (mir_span_is(word, "restrict"))
        reference->restrict_base = (uint16_t)read_count(in, UINT16_MAX);
    else if (!read_within(in, word, &reference->within))
        mir_fail_unknown(in, word.text, "reference setting", word, NULL);
}

static void read_variable(mir_parser *in, uint32_t *variables, uint32_t count)
{
    const char *at = mir_here(in);
    if (count == MIR_MAX_POINTS_TO)
        MIR_FAIL(in, at, "more than %d variables in a points-to set", MIR_MAX_POINTS_TO);
    variables[count] = mir_read_unsigned(in, "a variable's number");
    if (count && variables[count] <= variables[count - 1])
        MIR_FAIL(in, at, "the variables of a points-to set must be in rising order");
}

static bool at_end_of_part(mir_parser *in)
{
    return mir_at_line_end(in) || *in->cursor.at == ',';
}

static mir_level read_level(mir_parser *in)
{
    mir_level level = {0};
    do {
        mir_span word = mir_read_word(in);
        const mir_word *flag = mir_find_word(mir_level_words, word.text, word.length);
        if (flag)
            level.flags |= flag->value;
        else if (mir_span_is(word, "type"))
            level.type = read_count(in, UINT32_MAX);
        else if (mir_span_is(word, "alias"))
            level.alias_set = (int32_t)read_count(in, INT32_MAX);
        else if (mir_span_is(word, "size"))
            level.size = read_count(in, UINT32_MAX);
        else if (!read_within(in, word, &level.within))
            mir_fail_unknown(in, word.text, "setting of an access path", word, NULL);
    } while (!at_end_of_part(in));
    return level;
}

void mir_read_reference(mir_parser *in)
{
    start_line(in, "reference");
    const char *at = mir_here(in);
    uint32_t number = mir_read_unsigned(in, "a reference's number");
    if (mir_map_get(&in->references, number).constant)
        MIR_FAIL(in, at, "there is already a reference %u", number);
    mir_level path[MIR_MAX_PATH];
    uint32_t variables[MIR_MAX_POINTS_TO];
    mir_reference draft = {.path = path, .variables = variables};
    while (!at_end_of_part(in)) {
        if (mir_is_digit(*in->cursor.at))
            read_variable(in, variables, draft.variable_count++);
        else
            read_reference_setting(in, &draft);
    }
    while (mir_accept(in, ',')) {
        if (draft.depth == MIR_MAX_PATH)
            MIR_FAIL(in, in->cursor.at, "more than %d objects on an access path", MIR_MAX_PATH);
        path[draft.depth++] = read_level(in);
    }
    const mir_reference *reference = mir_intern_reference(in->arena, &in->pool->references, &draft);
    mir_map_at(in->arena, &in->references, number)->constant = reference;
}

void mir_start_premises(mir_parser *in)
{
    in->function->symbols = in->symbols = MIR_NEW(in->arena, mir_map, 1);
    in->function->alias_subsets = in->alias_subsets = MIR_NEW(in->arena, mir_map, 1);
}

void mir_finish_premises(mir_parser *in)
{
    for (unsigned i = 0; i < in->based_symbols.count; i++) {
        const mir_based_symbol *symbol = &in->based_symbols.items[i];
        const mir_symbol_facts *base = mir_facts_of_symbol(in->function, symbol->facts->base);
        if (base && base->base)
            mir_fail_at(in, symbol->position, "the base of symbol '%s' has a base of its own",
                        symbol->facts->name);
    }
}
