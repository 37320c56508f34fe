/* SPDX-License-Identifier: GPL-3.0-or-later */
/* MIPS: its HI and LO registers, its global pointer and offset table, and the words of its floating
 * values. */
#include "core/ir/meaning.h"

/* Moves of one word of a floating value. */
static const mir_expr *word_meaning(mir_pool *pool, const mir_expr *unspec)
{
    const mir_mode *mode = unspec->mode;
    if (mir_is_unspec(unspec, "UNSPEC_STORE_WORD", 2))
        return mir_part_of(pool, mode, unspec->args[0], unspec->args[1]->number ? mode->size : 0);
    if (mir_is_unspec(unspec, "UNSPEC_LOAD_LOW", 1))
        return mir_part_of(pool, mode, unspec->args[0], 0);
    if (mir_is_unspec(unspec, "UNSPEC_LOAD_HIGH", 2) || mir_is_unspec(unspec, "UNSPEC_MTHC1", 2))
        return mir_binary(pool, MIR_MERGE, mode,
                          mir_part_of(pool, mir_mode_of_size(mode->size / 2), unspec->args[1], 0),
                          unspec->args[0]);
    return NULL;
}

static const mir_expr *unspec_meaning(mir_pool *pool, const mir_function *function,
                                      const mir_expr *unspec)
{
    (void)function;
    if (mir_is_unspec(unspec, "UNSPEC_MFHI", 1) || mir_is_unspec(unspec, "UNSPEC_MFHC1", 1))
        return mir_part_of(pool, unspec->mode, unspec->args[0], unspec->mode->size);
    if (mir_is_unspec(unspec, "UNSPEC_POTENTIAL_CPRESTORE", 2) ||
        mir_is_unspec(unspec, "UNSPEC_CPRESTORE", 2))
        return unspec->args[1];
    if (mir_is_unspec(unspec, "UNSPEC_LOADGP", 1) || mir_is_unspec(unspec, "UNSPEC_COPYGP", 1))
        return unspec->args[0];
    if (mir_is_unspec(unspec, "UNSPEC_LOADGP", 2))
        return mir_binary(pool, MIR_PLUS, unspec->mode, unspec->args[0], unspec->args[1]);
    if (mir_is_unspec(unspec, "UNSPEC_MTHI", 2))
        return mir_binary(pool, MIR_MERGE, unspec->mode, unspec->args[1], unspec->args[0]);
    const mir_expr *quotient = mir_is_unspec(unspec, "UNSPEC_SET_HILO", 1) ? unspec->args[0] : NULL;
    if (!quotient || (quotient->code != MIR_DIV && quotient->code != MIR_UDIV))
        return word_meaning(pool, unspec);
    return mir_binary(pool, MIR_MERGE, unspec->mode, quotient,
                      mir_binary(pool, quotient->code == MIR_DIV ? MIR_MOD : MIR_UMOD,
                                 quotient->mode, quotient->args[0], quotient->args[1]));
}

/* A slot of the global offset table holds a symbol's address, or that of its page. */
static const mir_expr *table_load_meaning(mir_pool *pool, const mir_machine *machine,
                                          const mir_insn *insn)
{
    const mir_expr *load = mir_unspec_source(insn, "UNSPEC_LOAD_GOT", 2);
    if (!load)
        load = mir_unspec_source(insn, "UNSPEC_LOAD_CALL", 3);
    if (!load || load->args[0]->code != MIR_REG || load->args[0]->number != machine->pic_register)
        return NULL;
    const mir_expr *slot = load->args[1]->code == MIR_PLUS ? load->args[1]->args[0] : load->args[1];
    bool is_page = mir_is_unspec(slot, "UNSPEC_ADDRESS_FIRST_5", 1);
    if (!is_page && !mir_is_unspec(slot, "UNSPEC_ADDRESS_FIRST_6", 1) &&
        !mir_is_unspec(slot, "UNSPEC_ADDRESS_FIRST_7", 1))
        return NULL;
    const mir_mode *mode = load->mode;
    const mir_expr *address = slot->args[0];
    if (slot != load->args[1])
        address = mir_binary(pool, MIR_PLUS, mode, address, load->args[1]->args[1]);
    if (is_page)
        address = mir_unary(pool, MIR_HIGH, mode, address);
    /* This is 0, unless a call has clobbered the global pointer. */
    const mir_expr *lost = mir_binary(pool, MIR_MINUS, mode, load->args[0], load->args[0]);
    mir_effects effects = {.pool = pool};
    mir_add_set(&effects, insn->effects[0]->args[0],
                mir_binary(pool, MIR_PLUS, mode, address, lost));
    mir_add_effect(&effects, mir_unary(pool, MIR_USE, &mir_void_mode, load->args[0]));
    return mir_finish_effects(&effects);
}

/* microMIPS has one pattern for a return that pops the frame, in SImode whatever the ABI. */
static const mir_expr *insn_meaning(mir_pool *pool, const mir_function *function,
                                    const mir_insn *insn)
{
    const mir_machine *machine = function->machine;
    if (mir_unspec_source(insn, "UNSPEC_PROBE_STACK_RANGE", 2))
        return mir_only_probe_loop(pool, machine, insn, NULL);
    if (insn->has & MIR_HAS_OPAQUE)
        return table_load_meaning(pool, machine, insn);
    if (insn->effect_count != 3 || strcmp(insn->opcode, "jraddiusp") != 0 ||
        insn->effects[2]->code != MIR_SET || insn->effects[2]->args[1]->code != MIR_PLUS ||
        machine->stack_pointer == MIR_NONE)
        return NULL;
    const mir_expr *sp = mir_address_register(pool, machine, machine->stack_pointer);
    const mir_expr *size = insn->effects[2]->args[1]->args[1];
    mir_effects effects = {.pool = pool};
    mir_add_effect(&effects, insn->effects[0]);
    mir_add_effect(&effects, insn->effects[1]);
    mir_add_set(&effects, sp, mir_binary(pool, MIR_PLUS, sp->mode, sp, size));
    return mir_finish_effects(&effects);
}

/* The even register of a floating pair holds the low word, whatever the byte order. */
static bool high_part_first(const mir_machine *machine, const mir_expr *reg)
{
    const char *name = machine->registers[reg->number].name;
    return machine->registers_big_endian && !(name[0] == 'f' && name[1] >= '0' && name[1] <= '9');
}

static const char *const markers[] = {"UNSPEC_ALIGN", "UNSPEC_INSN_PSEUDO", NULL};

static const mir_meaning_hooks meaning = {
    .unspec = unspec_meaning,
    .insn = insn_meaning,
    .high_part_first = high_part_first,
    .markers = markers,
    .has_small_data = true,
};

const mir_target mir_mips_target = {
    .name = "mips",
    .triples = "mips",
    .meaning = &meaning,
};
