/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Hexagon's packet rules. GCC has no such back end, so this target serves the text form. */
#include "core/analysis/steps.h"
#include "core/ir/packet_rules.h"

enum { MOST_INSNS = 4, MOST_ACCESSES = 2, MOST_JUMPS = 2 };

static const mir_expr *only_set(const mir_insn *insn)
{
    return insn->effect_count && insn->effects[0]->code == MIR_SET ? insn->effects[0] : NULL;
}

static bool stores(const mir_insn *insn)
{
    return only_set(insn) && only_set(insn)->args[0]->code == MIR_MEM;
}

static bool stores_new_value(const mir_insn *insn)
{
    for (uint32_t r = 0; stores(insn) && r < insn->ref_count; r++)
        if ((insn->refs[r].flags & MIR_REF_NEW) && insn->refs[r].expr == only_set(insn)->args[1])
            return true;
    return false;
}

static bool compares(const mir_insn *insn)
{
    return strncmp(insn->opcode, "cmp", 3) == 0 ||
           (only_set(insn) && mir_is_comparison(only_set(insn)->args[1]));
}

/* The machine ands the results of compares that write one predicate register. */
static bool may_share_write(const mir_machine *machine, const mir_insn *first,
                            const mir_insn *second, uint32_t reg)
{
    return reg < machine->register_count && machine->registers[reg].name[0] == 'p' &&
           compares(first) && compares(second);
}

typedef struct tally {
    unsigned insns, accesses, stores, jumps;
    bool new_value_store, jumped_for_certain;
} tally;

static const char *add_insn(tally *so_far, const mir_insn *insn)
{
    if (++so_far->insns > MOST_INSNS)
        return "more than four insns in one packet";
    if (insn->kind != MIR_INSN_PLAIN) {
        if (++so_far->jumps > MOST_JUMPS)
            return "more than two jumps in one packet";
        if (so_far->jumped_for_certain)
            return "a second jump in a packet whose first is not conditional";
        so_far->jumped_for_certain = !mir_is_conditional(insn);
    } else if ((insn->has & MIR_HAS_MEM) && ++so_far->accesses > MOST_ACCESSES) {
        return "more than two memory operations in one packet";
    }
    so_far->stores += stores(insn);
    so_far->new_value_store |= stores_new_value(insn);
    if (so_far->new_value_store && so_far->stores > 1)
        return "a new-value store beside another store";
    return NULL;
}

static mir_packet_fault judge_step(const mir_machine *machine, const mir_item *items,
                                   uint32_t count)
{
    (void)machine;
    tally so_far = {0};
    for (uint32_t i = 0; i < count; i++) {
        const mir_insn *insn = items[i].insn;
        bool takes_slot = mir_computes(insn) || strcmp(insn->opcode, "nop") == 0;
        const char *phrase = takes_slot ? add_insn(&so_far, insn) : NULL;
        if (phrase)
            return (mir_packet_fault){phrase, insn};
    }
    return (mir_packet_fault){0};
}

static const mir_packet_hooks packets = {.judge_step = judge_step,
                                         .may_share_write = may_share_write};

const mir_target mir_hexagon_target = {
    .name = "hexagon",
    .default_machine =
        "registers 4: r0 r1 r2 r3 r4 r5 r6 r7 r8 r9 r10 r11 r12 r13 r14 r15\n"
        "registers 4: r16 r17 r18 r19 r20 r21 r22 r23 r24 r25 r26 r27 r28\n"
        "registers 4 fixed: sp fp\n"
        "registers 4: lr\n"
        "registers 1: p0 p1 p2 p3\n"
        "machine word=4 pointer=4 true=-1 sp=$sp fp=$fp\n"
        "convention 0 $r16 $r17 $r18 $r19 $r20 $r21 $r22 $r23 $r24 $r25 $r26 $r27 $sp $fp\n"
        "arguments $r0 $r1 $r2 $r3 $r4 $r5\n"
        "results $r0\n"
        "return-address $lr\n",
    .packets = &packets,
};
