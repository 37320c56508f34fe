/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/compare/live.h"

#include "core/analysis/liveness.h"
#include "core/analysis/rows.h"
#include "core/ir/notes.h"

static void add(mir_arena *arena, mir_live_registers *list, uint32_t number, uint32_t bits)
{
    unsigned at = list->count;
    while (at && list->items[at - 1].number > number)
        at--;
    if (at && list->items[at - 1].number == number) {
        if (list->items[at - 1].bits < bits)
            list->items[at - 1].bits = bits;
        return;
    }
    (void)MIR_PUSH(arena, list);
    memmove(list->items + at + 1, list->items + at, (list->count - 1 - at) * sizeof *list->items);
    list->items[at] = (mir_live_register){number, bits};
}

static uint32_t bits_of(const mir_machine *machine, uint32_t number, mir_lanes lanes)
{
    /* The width of a floating register's value tells its format, so none is cut short. */
    if (lanes >> 7 || (number < machine->register_count &&
                       (machine->registers[number].flags & MIR_REGISTER_FLOAT)))
        return MIR_MAX_VALUE_BITS;
    return 8U << (31 - __builtin_clz(lanes));
}

/* Liveness is by block, so whatever was written between its start and `site` may be live too. */
static void add_written(mir_walk *walk, int side, mir_site site, mir_live_registers *list)
{
    const mir_function *function = walk->functions[side];
    const mir_block *block = &function->blocks[site.block];
    bool phis = !(function->properties & MIR_NO_PHIS);
    for (uint32_t i = 0; i < block->item_count; i++) {
        const mir_insn *insn = block->items[i].insn;
        if (i >= site.index && !(phis && mir_phis(function->target)->is_phi(insn)))
            break;
        for (uint32_t r = 0; r < insn->ref_count; r++)
            if ((insn->refs[r].flags & (MIR_REF_DEF | MIR_REF_CLOBBER)) == MIR_REF_DEF)
                add(walk->arena, list, insn->refs[r].reg,
                    bits_of(function->machine, insn->refs[r].reg, insn->refs[r].lanes));
    }
}

static void find_involved(mir_walk *walk)
{
    const mir_machine *machine = mir_walk_machine(walk);
    const mir_lanes *old = mir_liveness_of(walk->subjects[MIR_OLD])->involved;
    const mir_lanes *new = mir_liveness_of(walk->subjects[MIR_NEW])->involved;
    /* A register window moves values that no insn names. */
    bool all = mir_function_note(walk->functions[MIR_NEW], MIR_NOTE_REGISTER_WINDOW);
    walk->involved = MIR_NEW(walk->arena, mir_lanes, mir_stride_for(machine->register_count));
    for (uint32_t number = 0; number < machine->register_count; number++)
        if ((all || old[number] || new[number]) &&
            !(machine->registers[number].flags & MIR_REGISTER_SOFT))
            walk->involved[number] = MIR_ALL_LANES;
}

static void add_live_hard(mir_walk *walk, const mir_machine *machine, const mir_lanes *row,
                          uint32_t width, mir_live_registers *list)
{
    for (uint32_t first = 0; first < machine->register_count && first < width; first += MIR_STRIP) {
        if (!mir_any_in_strip(mir_strip_at(row + first) & mir_strip_at(walk->involved + first)))
            continue;
        /* A branch on each register could not be predicted. */
        unsigned live = 0;
#pragma GCC unroll 16
        for (unsigned i = 0; i < MIR_STRIP; i++)
            live |= (unsigned)((row[first + i] & walk->involved[first + i]) != 0) << i;
        for (; live; live &= live - 1) {
            uint32_t number = first + (uint32_t)__builtin_ctz(live);
            *MIR_PUSH(walk->arena, list) =
                (mir_live_register){number, bits_of(machine, number, row[number])};
        }
    }
}

static void add_live_virtuals(mir_arena *arena, const mir_machine *machine,
                              const mir_liveness *liveness, const mir_lanes *row,
                              mir_live_registers *list)
{
    for (uint32_t column = machine->register_count; column < liveness->column_count; column++) {
        if (column % MIR_STRIP == 0 && !mir_any_in_strip(mir_strip_at(row + column))) {
            column += MIR_STRIP - 1;
        } else if (row[column]) {
            uint32_t number = liveness->registers[column];
            *MIR_PUSH(arena, list) =
                (mir_live_register){number, bits_of(machine, number, row[column])};
        }
    }
}

/* An epilogue that the old version lacks may take the stack pointer from it. */
static bool epilogue_may_read_frame_pointer(const mir_walk *walk)
{
    const mir_function *after = walk->functions[MIR_NEW];
    return after->machine->frame_pointer != MIR_NONE &&
           (after->abi.flags & MIR_FUNCTION_FRAME_POINTER) &&
           !(walk->functions[MIR_OLD]->properties & MIR_FRAME_LAID_OUT);
}

void mir_list_live(mir_walk *walk, int side, mir_site site, mir_live_registers *list)
{
    mir_arena *arena = walk->arena;
    const mir_function *function = walk->functions[side];
    const mir_machine *machine = function->machine;
    const mir_liveness *liveness = mir_liveness_of(walk->subjects[side]);
    const mir_lanes *row = mir_live_in_row(liveness, site.block);
    if (!walk->involved)
        find_involved(walk);
    list->count = 0;
    add_live_hard(walk, machine, row, liveness->width, list);
    add_live_virtuals(arena, machine, liveness, row, list);
    add_written(walk, side, site, list);
    if (machine->stack_pointer != MIR_NONE)
        add(arena, list, machine->stack_pointer, machine->pointer_size * 8U);
    if (epilogue_may_read_frame_pointer(walk))
        add(arena, list, machine->frame_pointer, machine->pointer_size * 8U);
    /* Positions on a register stack shift as it runs, which liveness does not follow. */
    for (uint32_t number = 0;
         (function->properties & MIR_REGISTER_STACKED) && number < machine->register_count;
         number++)
        if (machine->registers[number].flags & MIR_REGISTER_STACK)
            add(arena, list, number, MIR_MAX_VALUE_BITS);
    mir_spend(&walk->environment.budget, list->count / 8);
}
