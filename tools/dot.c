/* SPDX-License-Identifier: GPL-3.0-or-later */
/* `dot` draws the control-flow graph for Graphviz. A block is a table with a row for each insn, and
   a finding is a red row under the insn or block that it is about. */
#include <stdio.h>

#include "core/text/print.h"
#include "core/text/spelling.h"
#include "tools/session.h"

#define FAULT_COLOUR "#b00020"
#define FAULT_BACKGROUND "#ffe3e3"

enum { WRAP_COLUMN = 96, LONGEST_TEXT = 2000 };

typedef MIR_LIST(const mir_finding *) finding_list;

typedef struct drawing {
    mir_arena *arena;
    const mir_function *function;
    /* Those with an insn, by its address; the others by block, with MIR_NONE for the function. */
    mir_map on_insns, on_blocks;
} drawing;

/* Graphviz gives a backslash a meaning even in a table, and refuses bytes that are not UTF-8. */
static void put_escaped(const char *text)
{
    size_t column = 0;
    for (size_t i = 0; text[i]; i++, column++) {
        if (i == LONGEST_TEXT) {
            fputs("...", stdout);
            break;
        }
        if (column >= WRAP_COLUMN && text[i] == ' ') {
            fputs("<br/>      ", stdout);
            column = 6;
        }
        if (text[i] == '\\')
            fputs("\\\\", stdout);
        else if (strchr("<>&\"]", text[i]))
            printf("&#%d;", text[i]);
        else
            putchar(text[i] >= ' ' && text[i] <= '~' ? text[i] : '?');
    }
}

static void put_row(const char *background, const char *colour, const char *text)
{
    printf("    <tr><td align=\"left\" balign=\"left\" bgcolor=\"%s\"><font color=\"%s\">",
           background, colour);
    put_escaped(text);
    puts("</font></td></tr>");
}

static void put_findings(const drawing *picture, const finding_list *list)
{
    for (unsigned i = 0; list && i < list->count; i++)
        put_row(FAULT_BACKGROUND, FAULT_COLOUR,
                mir_format(picture->arena, "^ %s [mirverify:%s]", list->items[i]->message,
                           mir_check_name(list->items[i]->check)));
}

static void put_item(const drawing *picture, const mir_item *item)
{
    static const char *const bonds[] = {
        [MIR_NEW_PACKET] = "", [MIR_NEW_STEP] = "then ", [MIR_SAME_STEP] = "|| "};
    if (item->phase == MIR_TRANSFER) {
        put_row("white", "black", mir_format(picture->arena, "%stransfer", bonds[item->bond]));
        return;
    }
    const finding_list *found = mir_map_get(&picture->on_insns, (uintptr_t)item->insn).pointer;
    const char *when = mir_word_for(mir_when_words, item->when);
    put_row(found ? FAULT_BACKGROUND : "white", mir_insn_runs(item->insn) ? "black" : "gray45",
            mir_format(picture->arena, "%s%s%s%s", bonds[item->bond],
                       mir_show_insn(picture->arena, picture->function->machine, item->insn),
                       when ? " ; " : "", when ? when : ""));
    put_findings(picture, found);
}

static bool has_findings(const drawing *picture, uint32_t index)
{
    const mir_block *block = &picture->function->blocks[index];
    for (uint32_t i = 0; i < block->item_count; i++)
        if (mir_map_get(&picture->on_insns, (uintptr_t)block->items[i].insn).pointer)
            return true;
    return mir_map_get(&picture->on_blocks, index).pointer != NULL;
}

static void open_table(const char *node, bool faulty)
{
    printf("  %s [label=<<table border=\"%d\" color=\"%s\" cellborder=\"0\" cellspacing=\"0\">\n",
           node, faulty ? 3 : 1, faulty ? FAULT_COLOUR : "black");
}

static void put_block(const drawing *picture, uint32_t index)
{
    const mir_block *block = &picture->function->blocks[index];
    const char *heading = mir_format(picture->arena, "bb%u", block->id);
    open_table(heading, has_findings(picture, index));
    if (block->label)
        heading = mir_format(picture->arena, "%s L%u", heading, block->label);
    for (const mir_word *flag = mir_block_words; flag->text; flag++)
        if (block->flags & flag->value)
            heading = mir_format(picture->arena, "%s %s", heading, flag->text);
    put_row("gray88", "black", heading);
    put_findings(picture, mir_map_get(&picture->on_blocks, index).pointer);
    for (uint32_t i = 0; i < block->item_count; i++)
        put_item(picture, &block->items[i]);
    puts("  </table>>];");
}

/* Returns whether one leads to the exit. */
static bool put_edges(const mir_function *function, const mir_block *block)
{
    static const char *const styles[] = {
        [MIR_EDGE_FALLTHROUGH] = "weight=4",
        [MIR_EDGE_BRANCH] = "color=\"#1a5fb4\"",
        [MIR_EDGE_EXCEPTION] = "style=dashed label=\" exception\"",
        [MIR_EDGE_ABNORMAL] = "style=dotted label=\" abnormal\"",
    };
    bool exits = false;
    for (uint32_t s = 0; s < block->successor_count; s++) {
        mir_edge edge = block->successors[s];
        exits |= edge.block == MIR_EXIT;
        if (edge.block == MIR_EXIT)
            printf("  bb%u -> exit [%s];\n", block->id, styles[edge.kind]);
        else
            printf("  bb%u -> bb%u [%s];\n", block->id, function->blocks[edge.block].id,
                   styles[edge.kind]);
    }
    return exits;
}

static void put_entry(const drawing *picture, const mir_outcome *outcome)
{
    const mir_function *function = picture->function;
    const finding_list *found = mir_map_get(&picture->on_blocks, MIR_NONE).pointer;
    unsigned count = outcome->findings.list.count;
    open_table("entry", found != NULL);
    put_row("gray88", "black", mir_format(picture->arena, "function %s", function->name));
    if (function->pass)
        put_row("white", "black", mir_format(picture->arena, "after pass %s", function->pass));
    if (count || !outcome->skipped)
        put_row("white", count ? FAULT_COLOUR : "black",
                mir_format(picture->arena, "%u finding%s", count, count == 1 ? "" : "s"));
    else
        put_row("white", "black", mir_format(picture->arena, "skipped: %s", outcome->skipped));
    put_findings(picture, found);
    printf("  </table>>];\n  entry -> bb%u;\n", function->blocks[0].id);
}

static int draw_file(session *self)
{
    input file;
    if (!load_input(self, self->files[0], &file))
        return STATUS_BAD_INPUT;
    const mir_function *function = file.source.function;
    mir_outcome outcome = verify_subject(self, NULL, &file.subject, NULL);
    drawing picture = {.arena = &self->scratch, .function = function};
    for (unsigned i = 0; i < outcome.findings.list.count; i++) {
        const mir_finding *finding = &outcome.findings.list.items[i];
        mir_map_value *slot =
            finding->insn ? mir_map_at(picture.arena, &picture.on_insns, (uintptr_t)finding->insn)
                          : mir_map_at(picture.arena, &picture.on_blocks, finding->block);
        if (!slot->pointer)
            slot->pointer = MIR_NEW(picture.arena, finding_list, 1);
        *MIR_PUSH(picture.arena, (finding_list *)slot->pointer) = finding;
    }
    puts("digraph mir {\n"
         "  node [shape=plain fontname=\"monospace\" fontsize=10];\n"
         "  edge [fontname=\"monospace\" fontsize=10];");
    put_entry(&picture, &outcome);
    bool exits = false;
    for (uint32_t b = 0; b < function->block_count; b++) {
        put_block(&picture, b);
        exits |= put_edges(function, &function->blocks[b]);
    }
    puts(exits ? "  exit [shape=oval];\n}" : "}");
    return STATUS_CLEAN;
}

int dot_command(int argc, char **argv)
{
    return run_session(&(session_command){TAKES_CHECKS, 1, draw_file}, argc, argv);
}
