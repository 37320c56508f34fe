/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/text/parser.h"

static void read_version(mir_parser *in)
{
    const char *at = in->cursor.at;
    if (strncmp(at, "\xff\xfe", 2) == 0 || strncmp(at, "\xfe\xff", 2) == 0)
        MIR_FAIL(in, at, "the file is in UTF-16; it must be UTF-8 text");
    if (!mir_skip_empty_lines(in) || !mir_accept_word(in, "mir"))
        mir_fail_expecting(in, "the version line 'mir 2'");
    in->source->start = mir_position_of(in, in->cursor.at - strlen("mir"));
    at = mir_here(in);
    uint32_t version = (uint32_t)mir_read_number(in, "the format version", 1, UINT32_MAX);
    if (version > MIR_FORMAT_VERSION)
        MIR_FAIL(in, at, "format version %u is newer than this program, which reads up to %d",
                 version, MIR_FORMAT_VERSION);
    in->function->lacks_premises = version == 1;
    if (!mir_at_line_end(in) && in->cursor.at[-1] == '\r')
        MIR_FAIL(in, in->cursor.at - 1,
                 "this line ends with a lone CR; lines must end with LF or CRLF");
    if (!mir_at_line_end(in))
        mir_fail_expecting(in, "the end of the line");
}

static void read_file(mir_parser *in)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (in->cursor.end - in->text > MIR_MAX_FILE_SIZE)
        MIR_FAIL(in, in->text, "the file is larger than 1 GiB");
    if (strncmp(in->text, byte_order_mark, strlen(byte_order_mark)) == 0)
        in->cursor.at = in->cursor.line_start = in->text += strlen(byte_order_mark);
    mir_function *function = in->function = MIR_NEW(in->arena, mir_function, 1);
    function->name = "unnamed";
    function->target =
        in->reader->default_target ? in->reader->default_target : in->reader->targets[0];
    read_version(in);
    mir_read_header(in);
    mir_read_blocks(in);
    if (mir_skip_empty_lines(in))
        mir_fail_expecting(in, "nothing after 'end', since a file holds one function");
    mir_link_function(in->arena, function);
    /* Live-in sets, operands and notes can name registers that no insn reads or writes. */
    if (function->register_limit < in->register_limit)
        function->register_limit = in->register_limit;
    in->source->function = function;
}

/* A function of its own, so that the parser is no local of the one that calls setjmp. */
static __attribute__((noinline)) void attempt(mir_parser *in)
{
    jmp_buf escape;
    in->escape = in->arena->escape = &escape;
    if (setjmp(escape) == 0)
        read_file(in);
    in->escape = in->arena->escape = NULL;
}

bool mir_parse(mir_reader *reader, const char *text, size_t length, mir_source *source)
{
    mir_parser parser = {.cursor = {text, text, text + length, 1},
                         .text = text,
                         .reader = reader,
                         .pool = reader->pool,
                         .arena = &reader->pool->arena,
                         .source = source};
    *source = (mir_source){.error = "the function needs more memory than there is to be had"};
    jmp_buf *outer = parser.arena->escape;
    attempt(&parser);
    parser.arena->escape = outer;
    if (!source->function && !source->error_position.line)
        source->error_position = (mir_position){parser.cursor.line, 1};
    return source->function != NULL;
}
