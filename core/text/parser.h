/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the files of the parser share. There are no tokens: each function reads its own syntax at
   `at`, after any blanks. None reads past the end of the line. An error jumps out to mir_parse. */
#ifndef MIR_TEXT_PARSER_H
#define MIR_TEXT_PARSER_H

#include "core/text/parse.h"
#include "core/text/parse_modes.h"
#include "core/text/spelling.h"

typedef struct mir_cursor {
    const char *at, *line_start, *end;
    uint32_t line;
} mir_cursor;

/* An edge or a case, until all blocks are known. */
typedef struct mir_far_end {
    uint32_t id;   /* Or MIR_NONE for the exit. */
    uint32_t kind; /* Or MIR_NONE for a case. */
    mir_position position;
} mir_far_end;

/* An insn with [issue]. Transfers come in the same order, though not always in the same block. */
typedef struct mir_issued {
    const mir_insn *insn;
    mir_position position;
} mir_issued;

typedef struct mir_block_draft {
    mir_block block;
    mir_position position;
    const mir_position *item_positions;
    bool has_successors;
} mir_block_draft;

/* What hand-written text may leave to be found further on. Dumps never need it. */
typedef struct mir_lookahead {
    bool done;
    mir_map modes;  /* Where each virtual register's first mode is spelled. */
    mir_map labels; /* For each block's id, its label plus 1. */
    uint32_t last_uid;
} mir_lookahead;

/* `kill` or `dead`, until the insn has its references. */
typedef struct mir_last_mark {
    const mir_expr *expr; /* The operand, or null for `reg`. */
    uint32_t reg, nth, direction;
    const char *at;
} mir_last_mark;

/* A symbol that has a base, until all symbols are known. */
typedef struct mir_based_symbol {
    const mir_symbol_facts *facts;
    mir_position position;
} mir_based_symbol;

/* An expression that was read lately. Most of those in a dump are repeats. */
typedef struct mir_recent {
    mir_span text;
    const mir_expr *expr;
} mir_recent;

enum { MIR_RECENT_BITS = 8 };

typedef struct mir_parser {
    mir_cursor cursor;
    const char *text;
    mir_reader *reader;
    mir_pool *pool;
    mir_arena *arena; /* The pool's. */
    mir_source *source;
    mir_function *function;
    jmp_buf *escape;

    mir_machine *machine; /* `function->machine` is equal to it, once the header is read. */
    bool machine_started; /* No more registers can be added. */
    MIR_LIST(mir_register) registers;
    mir_map register_numbers, conventions, references;
    uint32_t register_limit;
    mir_lookahead ahead;
    mir_recent leaves[1 << MIR_RECENT_BITS], trees[1 << MIR_RECENT_BITS];

    MIR_LIST(mir_elimination) eliminations;
    MIR_LIST(mir_datum) data;
    MIR_LIST(mir_recorded) recorded;
    MIR_LIST(mir_apart) apart;
    mir_map *symbols, *alias_subsets;
    MIR_LIST(mir_based_symbol) based_symbols;
    MIR_LIST(mir_block_draft) blocks;
    MIR_LIST(mir_issued) issued;
    unsigned transferred;           /* How many of `issued` have had their transfer. */
    MIR_LIST(mir_far_end) far_ends; /* Those of each block in turn. */

    /* Reused from one line or block to the next. */
    MIR_LIST(const mir_expr *) stack;
    MIR_LIST(mir_operand) operands;
    MIR_LIST(mir_fit) fits;
    MIR_LIST(mir_note) notes;
    MIR_LIST(mir_last_mark) marks;
    MIR_LIST(mir_item) items;
    MIR_LIST(mir_position) item_positions;
    MIR_LIST(uint32_t) numbers;
    MIR_LIST(char) string;
} mir_parser;

/* parse_words.c */

void mir_fail_at(mir_parser *in, mir_position position, const char *format, ...)
    __attribute__((noreturn, format(printf, 3, 4)));
/* `at` is in the current line. */
#define MIR_FAIL(in, at, ...) mir_fail_at(in, mir_position_of(in, at), __VA_ARGS__)
/* "expected WHAT, found ...". */
void mir_fail_expecting(mir_parser *in, const char *what) __attribute__((noreturn));
/* "unknown WHAT 'WORD'", with the valid words if there is a table. */
void mir_fail_unknown(mir_parser *in, const char *at, const char *what, mir_span word,
                      const mir_word *valid) __attribute__((noreturn));

static inline mir_position mir_position_of(const mir_parser *in, const char *at)
{
    return (mir_position){in->cursor.line, (uint32_t)(at - in->cursor.line_start) + 1};
}

static inline bool mir_is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

/* Skips blanks, and returns where the next thing starts. */
static inline const char *mir_here(mir_parser *in)
{
    const char *at = in->cursor.at;
    if (*at > ' ')
        return at;
    at += *at == ' ';
    while (*at <= ' ' && (*at == ' ' || *at == '\t' || *at == '\r'))
        at++;
    return in->cursor.at = at;
}

/* Takes a byte that follows with no blank before it. */
static inline bool mir_accept_joined(mir_parser *in, char byte)
{
    if (*in->cursor.at != byte)
        return false;
    in->cursor.at++;
    return true;
}

static inline bool mir_accept(mir_parser *in, char byte)
{
    mir_here(in);
    return mir_accept_joined(in, byte);
}

static inline bool mir_at_line_end(mir_parser *in)
{
    char byte = *mir_here(in);
    return byte == '\n' || byte == ';' || byte == '#' || byte == '\0';
}

static inline bool mir_at_block_name(const char *at)
{
    return at[0] == 'b' && at[1] == 'b' && mir_is_digit(at[2]);
}

/* A run of name bytes, which may be empty. */
static inline mir_span mir_read_word(mir_parser *in)
{
    const char *start = mir_here(in);
    const char *at = start;
    while (mir_name_bytes[(unsigned char)*at])
        at++;
    in->cursor.at = at;
    return (mir_span){start, (size_t)(at - start)};
}

static inline bool mir_span_is(mir_span span, const char *word)
{
    return span.length == strlen(word) && memcmp(span.text, word, span.length) == 0;
}

void mir_expect(mir_parser *in, char byte);
bool mir_accept_word(mir_parser *in, const char *word);
/* Moves to the start of the next statement. False at the end of the text. */
bool mir_skip_empty_lines(mir_parser *in);
/* A word or a string. The text of a string lasts until the next one is read. */
mir_span mir_read_name(mir_parser *in, const char *what);
const char *mir_read_interned(mir_parser *in, const char *what);
uint32_t mir_read_listed(mir_parser *in, const mir_word *table, const char *what);
int64_t mir_read_number(mir_parser *in, const char *what, int64_t least, int64_t most);
uint32_t mir_read_unsigned(mir_parser *in, const char *what);
/* `=NUMBER`. */
int64_t mir_read_setting(mir_parser *in, int64_t least, int64_t most);
/* `=NUMBER`, where the number is a power of two. */
uint32_t mir_read_alignment(mir_parser *in);
uint32_t mir_read_block_id(mir_parser *in);
/* `"FILE":LINE:COLUMN`, where the file may be left out if the function has one. */
mir_location mir_read_location(mir_parser *in);

/* parse_ahead.c */

mir_lookahead *mir_look_ahead(mir_parser *in);
/* The label of a block, which is given one if it has none. */
uint32_t mir_label_of_block(mir_parser *in, uint32_t id, const char *at);

/* parse_expr.c */

mir_map_value *mir_find_register(mir_parser *in, mir_span name);
const mir_mode *mir_read_mode(mir_parser *in);
/* `$NAME` or `%N`, with no mode. */
uint32_t mir_read_register(mir_parser *in);
uint32_t mir_read_hard_register(mir_parser *in);
bool mir_at_expr(mir_parser *in);
const mir_expr *mir_read_expr(mir_parser *in);
/* Pushes on `stack` all the expressions that follow, and returns how many. */
unsigned mir_read_exprs(mir_parser *in);
mir_note mir_read_note(mir_parser *in);

/* parse_header.c */

void mir_read_header(mir_parser *in);
const mir_convention *mir_convention_numbered(mir_parser *in, uint32_t number, const char *at);

/* parse_premises.c. Each mir_read function reads the rest of the header line of its name. */

/* Refuses `word` in a file of version 1. */
void mir_require_premises(mir_parser *in, mir_span word);
void mir_read_licences(mir_parser *in);
void mir_read_symbol(mir_parser *in);
void mir_read_alias_set(mir_parser *in);
void mir_read_reference(mir_parser *in);
void mir_start_premises(mir_parser *in);
void mir_finish_premises(mir_parser *in);

/* parse_insn.c */

mir_item mir_read_item(mir_parser *in);

/* parse_share.c. Each returns an equal one that the reader has seen, or else its own. */

const mir_machine *mir_share_machine(mir_reader *reader, const mir_machine *machine);
const mir_convention *mir_share_convention(mir_reader *reader, const uint16_t *preserved,
                                           uint32_t count);
const mir_insn *mir_share_insn(mir_reader *reader, const mir_insn *insn);

/* parse_block.c */

void mir_read_blocks(mir_parser *in);

#endif
