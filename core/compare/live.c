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
    if (number < machine->register_count && (machine->registers[number].flags & MIR_REGISTER_FLOAT))
        return MIR_MAX_VALUE_BITS;
    return mir_bits_in_lanes(lanes);
}

static bool gives_value(const mir_ref *ref)
{
    return (ref->flags & (MIR_REF_DEF | MIR_REF_CLOBBER)) == MIR_REF_DEF;
}

/* Liveness is by block, so whatever was written between its start and `site` may be live too. */
static void add_written_virtuals(mir_walk *walk, int side, mir_site site, mir_live_registers *list)
{
    const mir_function *function = walk->functions[side];
    const mir_block *block = &function->blocks[site.block];
    bool phis = !(function->properties & MIR_NO_PHIS);
    for (uint32_t i = 0; site.index != MIR_AFTER_JUMP && i < block->item_count; i++) {
        const mir_insn *insn = block->items[i].insn;
        if (i >= site.index && !(phis && mir_phis(function->target)->is_phi(insn)))
            break;
        for (const mir_ref *ref = insn->refs; ref < insn->refs + insn->ref_count; ref++)
            if (gives_value(ref) &&
                (i >= site.index || ref->reg >= function->machine->register_count))
                add(walk->arena, list, ref->reg, bits_of(function->machine, ref->reg, ref->lanes));
    }
}

/* The same for hard registers. Sites that move down one block take one pass over it in all. */
static void add_written_hard(mir_walk *walk, int side, mir_site site, mir_live_registers *list)
{
    const mir_machine *machine = walk->functions[side]->machine;
    const mir_block *block = &walk->functions[side]->blocks[site.block];
    mir_written_row *written = &walk->written_rows[side];
    uint32_t stride = mir_stride_for(machine->register_count);
    if (!written->lanes)
        written->lanes = MIR_NEW(walk->arena, mir_lanes, stride);
    if (written->end.block != site.block || written->end.index > site.index) {
        memset(written->lanes, 0, stride);
        written->end = (mir_site){site.block, 0};
    }
    for (; written->end.index < site.index; written->end.index++) {
        const mir_insn *insn = block->items[written->end.index].insn;
        for (const mir_ref *ref = insn->refs; ref < insn->refs + insn->ref_count; ref++)
            if (gives_value(ref) && ref->reg < machine->register_count)
                written->lanes[ref->reg] |= ref->lanes;
    }
    for (uint32_t first = 0; first < stride; first += MIR_STRIP) {
        unsigned members = mir_members_of_strip(mir_strip_at(written->lanes + first));
        for (; members; members &= members - 1) {
            uint32_t number = first + (uint32_t)__builtin_ctz(members);
            add(walk->arena, list, number, bits_of(machine, number, written->lanes[number]));
        }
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
    for (uint32_t first = 0; first < width; first += MIR_STRIP) {
        mir_strip strip = mir_strip_at(row + first) & mir_strip_at(walk->involved + first);
        if (!mir_any_in_strip(strip))
            continue;
        for (unsigned live = mir_members_of_strip(strip); live; live &= live - 1) {
            uint32_t number = first + (uint32_t)__builtin_ctz(live);
            *MIR_PUSH(walk->arena, list) =
                (mir_live_register){number, bits_of(machine, number, row[number])};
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

uint32_t mir_node_at(const mir_function *function, mir_site site)
{
    return site.index == MIR_AFTER_JUMP ? mir_dispatch_node(function) : site.block;
}

uint32_t mir_bits_in_lanes(mir_lanes lanes)
{
    return lanes >> 7 ? MIR_MAX_VALUE_BITS : 8U << (31 - __builtin_clz(lanes));
}

void mir_list_live_hard(mir_walk *walk, int side, mir_site site, mir_live_registers *list)
{
    mir_arena *arena = walk->arena;
    const mir_function *function = walk->functions[side];
    const mir_machine *machine = function->machine;
    const mir_liveness *liveness = mir_liveness_of(walk->subjects[side]);
    if (!walk->involved)
        find_involved(walk);
    list->count = 0;
    add_live_hard(walk, machine, mir_live_in_row(liveness, mir_node_at(function, site)),
                  liveness->width, list);
    if (site.index && site.index != MIR_AFTER_JUMP)
        add_written_hard(walk, side, site, list);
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
}

void mir_list_live(mir_walk *walk, int side, mir_site site, mir_live_registers *list)
{
    const mir_liveness *liveness = mir_liveness_of(walk->subjects[side]);
    mir_list_live_hard(walk, side, site, list);
    mir_set_cursor live = {
        .set = mir_live_virtuals(liveness, mir_node_at(walk->functions[side], site))};
    while (mir_next_in_set(&live))
        *MIR_PUSH(walk->arena, list) = (mir_live_register){live.reg, mir_bits_in_lanes(live.lanes)};
    add_written_virtuals(walk, side, site, list);
    mir_spend(&walk->environment.budget, list->count / 8);
}
