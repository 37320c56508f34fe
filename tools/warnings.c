/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "tools/warnings.h"

#include <stdarg.h>
#include <stdio.h>

#include "core/text/print.h"

/* Where each insn of a file is, by its address and by its UID. */
typedef struct directory {
    const input *file;
    mir_map by_insn, by_uid;
} directory;

static directory make_directory(mir_arena *arena, const input *file)
{
    directory places = {.file = file};
    const mir_function *function = file->source.function;
    for (uint32_t b = function->block_count; b-- > 0;) {
        for (uint32_t i = function->blocks[b].item_count; i-- > 0;) {
            const mir_insn *insn = function->blocks[b].items[i].insn;
            const mir_position *position = &file->source.items[b][i];
            mir_map_at(arena, &places.by_insn, (uintptr_t)insn)->constant = position;
            mir_map_at(arena, &places.by_uid, insn->uid)->constant = position;
        }
    }
    return places;
}

static mir_position position_of(const directory *places, const mir_insn *insn,
                                mir_position otherwise)
{
    if (!insn)
        return otherwise;
    const mir_position *found = mir_map_get(&places->by_insn, (uintptr_t)insn).constant;
    if (!found)
        found = mir_map_get(&places->by_uid, insn->uid).constant;
    return found ? *found : otherwise;
}

/* Text from a file must not be able to break the line or steer a terminal. */
static void print_line(const input *file, mir_position position, const char *kind, char *message)
{
    for (char *byte = message; *byte; byte++)
        if ((unsigned char)*byte < ' ' || *byte == '\x7f')
            *byte = '?';
    fprintf(stderr, "%s:%u:%u: %s: %s\n", file->path, position.line, position.column, kind,
            message);
}

void print_about_function(const input *file, const char *kind, const char *format, ...)
{
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    print_line(file, file->source.start, kind, message);
}

void print_about_insn(session *self, const input *file, const mir_insn *insn, const char *kind,
                      char *message)
{
    directory places = make_directory(&self->scratch, file);
    print_line(file, position_of(&places, insn, file->source.start), kind, message);
}

static char *describe_place(mir_arena *arena, const mir_function *function,
                            const mir_finding *finding)
{
    char *text = mir_format(arena, "in function '%s'", function->name);
    if (finding->block != MIR_NONE)
        text = mir_format(arena, "%s, block %u", text, function->blocks[finding->block].id);
    if (finding->operand >= 0)
        text = mir_format(arena, "%s, operand %d", text, finding->operand);
    if (!finding->insn)
        return text;
    const mir_location *location = &finding->insn->location;
    if (location->file)
        text = mir_format(arena, "%s, from %s:%u:%u", text, location->file, location->line,
                          location->column);
    return mir_format(arena, "%s, insn %s", text,
                      mir_show_insn(arena, function->machine, finding->insn));
}

static void print_finding(mir_arena *arena, const directory *earlier, const directory *places,
                          const mir_function *function, const mir_finding *finding)
{
    const input *file = places->file;
    mir_position position = file->source.start;
    if (finding->block != MIR_NONE) {
        uint32_t block =
            mir_block_with_id(file->source.function, function->blocks[finding->block].id);
        position = block == MIR_NONE ? position : file->source.blocks[block];
    }
    position = position_of(places, finding->insn, position);
    print_line(file, position, "warning",
               mir_format(arena, "%s '%s' %s [mirverify:%s]", function->pass ? "pass" : "function",
                          function->pass ? function->pass : function->name, finding->message,
                          mir_check_name(finding->check)));
    print_line(file, position, "note", describe_place(arena, function, finding));
    for (unsigned i = 0; i < finding->remarks.count; i++) {
        const mir_remark *remark = &finding->remarks.items[i];
        const directory *home = remark->insn && remark->earlier ? earlier : places;
        const char *insn =
            remark->insn ? mir_show_insn(arena, function->machine, remark->insn) : "";
        print_line(
            home->file,
            position_of(home, remark->insn, home == places ? position : home->file->source.start),
            "note", mir_format(arena, "%s%s%s", remark->text, *insn ? ": " : "", insn));
    }
}

void print_findings(session *self, const input *earlier, const input *file,
                    const mir_function *function, const mir_outcome *outcome)
{
    if (outcome->findings.list.count) {
        directory places = make_directory(&self->scratch, file);
        directory before = earlier ? make_directory(&self->scratch, earlier) : places;
        for (unsigned i = 0; i < outcome->findings.list.count; i++)
            print_finding(&self->scratch, earlier ? &before : &places, &places, function,
                          &outcome->findings.list.items[i]);
    } else if (outcome->skipped) {
        print_about_function(file, "note", "function '%s' is skipped: %s", function->name,
                             outcome->skipped);
    }
}
