/* SPDX-License-Identifier: GPL-3.0-or-later */
/* TI C6X: up to eight insns a cycle, each on its own functional unit, and no interlocks. Units and
   latencies are the machine description's attributes; this file says what they mean. */
#include "core/analysis/steps.h"
#include "core/ir/packet_rules.h"
#include "core/ir/meaning.h"

enum { UNIT_COUNT = 8, SIDE_A = 0x0f, SIDE_B = 0xf0, CALLP_CYCLES = 6, LONGEST_WAIT = 64 };

static const char *attribute(const mir_insn *insn, const char *name)
{
    const mir_note *note = mir_insn_note(insn, name);
    return note && note->value && note->value->code == MIR_SYMBOL ? note->value->name : "unknown";
}

static bool has_type(const mir_insn *insn, const char *type)
{
    return strcmp(attribute(insn, "type"), type) == 0;
}

static uint32_t cycles_in(const mir_expr *number)
{
    if (!number || number->code != MIR_CONST || number->number < 0)
        return 0;
    return number->number < LONGEST_WAIT ? (uint32_t)number->number : LONGEST_WAIT;
}

/* Shadows and blockages only inform the scheduler. */
static bool is_emitted(const mir_item *item)
{
    const char *type = attribute(item->insn, "type");
    return item->phase != MIR_TRANSFER && mir_computes(item->insn) && !strstr(type, "shadow") &&
           strcmp(type, "blockage") != 0;
}

static uint32_t duration(const mir_item *item)
{
    const mir_insn *insn = item->insn;
    if (!is_emitted(item))
        return 0;
    if (has_type(insn, "callp"))
        return CALLP_CYCLES;
    /* A wait is a `nop` of so many cycles, or that many more after another operation. */
    const mir_expr *last = insn->effects[insn->effect_count - 1];
    if (last->code == MIR_UNSPEC && last->count == 1 && strcmp(last->name, "UNSPEC_NOP") == 0)
        return cycles_in(last->args[0]) + (insn->effect_count > 1);
    return 1;
}

static uint32_t latency(const mir_insn *insn)
{
    const mir_note *cycles = mir_insn_note(insn, "cycles");
    return cycles ? cycles_in(cycles->value) : 1;
}

/* The units that can run an insn: D, L, M and S of side A in the low four bits, then of side B. */
static unsigned units_for(const mir_insn *insn)
{
    const char *kinds = attribute(insn, "units");
    const char *side = attribute(insn, "dest_regfile");
    if (strcmp(kinds, "unknown") == 0)
        return SIDE_A | SIDE_B;
    if (strcmp(kinds, "d_addr") == 0) {
        kinds = "d";
        side = attribute(insn, "addr_regfile");
    }
    unsigned units = 0;
    for (unsigned kind = 0; kind < UNIT_COUNT / 2; kind++)
        if (strchr(kinds, "dlms"[kind]))
            units |= 0x11U << kind;
    if (strcmp(side, "a") == 0)
        return units & SIDE_A;
    return strcmp(side, "b") == 0 ? units & SIDE_B : units;
}

/* By Hall's theorem, each insn gets a unit unless some set of units has more insns confined to it
   than it has members. */
static mir_packet_fault judge_step(const mir_machine *machine, const mir_item *items,
                                   uint32_t count)
{
    (void)machine;
    uint8_t confined[1 << UNIT_COUNT] = {0};
    unsigned emitted = 0;
    for (uint32_t i = 0; count > 1 && i < count; i++) {
        if (!is_emitted(&items[i]))
            continue;
        if (++emitted > UNIT_COUNT)
            return (mir_packet_fault){"more than eight insns in one cycle", items[i].insn};
        unsigned units = units_for(items[i].insn);
        for (unsigned set = units; set < sizeof confined; set = (set + 1) | units)
            if (++confined[set] > __builtin_popcount(set))
                return (mir_packet_fault){
                    "an insn in a cycle that has no functional unit left for it", items[i].insn};
    }
    return (mir_packet_fault){0};
}

/* The epilogue barrier pretends to change the stack pointer, to hold the scheduler back. */
static const mir_expr *unspec_meaning(mir_pool *pool, const mir_function *function,
                                      const mir_expr *unspec)
{
    (void)pool;
    (void)function;
    return mir_is_unspec(unspec, "UNSPEC_EPILOGUE_BARRIER", 1) ? unspec->args[0] : NULL;
}

static const mir_meaning_hooks meaning = {.unspec = unspec_meaning};
static const mir_packet_hooks packets = {
    .judge_step = judge_step, .duration = duration, .latency = latency};

const mir_target mir_c6x_target = {
    .name = "c6x",
    .triples = "tic6x c6x",
    .default_machine = "registers 4: A0 A1 A2 A3 A4 A5 A6 A7 A8 A9 A10 A11 A12 A13 A14 A15\n"
                       "registers 4: B0 B1 B2 B3 B4 B5 B6 B7 B8 B9 B10 B11 B12 B13 B14\n"
                       "registers 4 fixed: B15\n"
                       "machine word=4 pointer=4 sp=$B15\n"
                       "convention 0 $A10 $A11 $A12 $A13 $A14 $A15 $B10 $B11 $B12 $B13 $B14 $B15\n"
                       "arguments $A4 $B4 $A6 $B6\n"
                       "results $A4\n"
                       "return-address $B3\n",
    .attributes = "type cycles units dest_regfile addr_regfile",
    .packets = &packets,
    .meaning = &meaning,
};
