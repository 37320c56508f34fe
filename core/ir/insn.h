/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Instructions. An instruction is immutable and is shared by all the captures that hold it, so
   a pass left it alone exactly if the pointer is the same. It has two views: *effects* say what
   it does, and *operands* say how it fits its pattern. */
#ifndef MIR_IR_INSN_H
#define MIR_IR_INSN_H

#include "core/ir/machine.h"

/* The bytes of a register that a value of this mode takes. */
static inline uint32_t mir_footprint_of(const mir_machine *machine, const mir_mode *mode)
{
    uint32_t full = 16 * (machine->vector_length + 1);
    bool is_spread = machine->spreads_vectors && mode->kind == MIR_MODE_VECTOR &&
                     mode->size < full && mode->element->precision >= 8 && mode->name[0] == 'V' &&
                     mode->name[1] == 'N';
    return is_spread ? full : mode->size;
}

typedef enum mir_insn_kind {
    MIR_INSN_PLAIN,
    MIR_INSN_JUMP,
    MIR_INSN_CALL,
    /* The last two do nothing when run. */
    MIR_INSN_DEBUG, /* Its effects are USEs, which keep nothing alive. */
    MIR_INSN_NOTE,  /* A marker named by its opcode: "prologue_end", or unwind information. */
} mir_insn_kind;

enum {
    MIR_INSN_FRAME_RELATED = 1 << 0,
    MIR_INSN_PROLOGUE = 1 << 1,
    MIR_INSN_EPILOGUE = 1 << 2,
    MIR_INSN_MAY_THROW = 1 << 3, /* To a landing pad in this function. */
    MIR_INSN_NONLOCAL = 1 << 4,  /* A jump out of this function's frame. */
    /* Written as `DEFS = OPCODE USES`. Its effects are derived from its operands. */
    MIR_INSN_OPERAND_FORM = 1 << 5,
};

enum {
    MIR_OPERAND_USE = 1 << 0,
    MIR_OPERAND_DEF = 1 << 1,
    MIR_OPERAND_IMPLICIT = 1 << 2,
    MIR_OPERAND_EARLY_CLOBBER = 1 << 3, /* In every alternative. */
    MIR_OPERAND_UNDEF = 1 << 4,         /* Its value does not matter. */
    MIR_OPERAND_NEW = 1 << 5,           /* Reads what its own packet writes. */
    MIR_OPERAND_COMMUTES = 1 << 6,      /* With the next operand. */
    MIR_OPERAND_TIED = 1 << 7,          /* To operand `tied_to`, in every alternative. */
};

typedef struct mir_operand {
    const mir_expr *value;
    uint8_t flags;
    uint8_t tied_to;
} mir_operand;

enum {
    MIR_FIT_ACCEPTED = 1 << 0, /* The operand meets a constraint other than the tie. */
    MIR_FIT_TIED = 1 << 1,     /* It would also do for it to be the same place as `tied_to`. */
    MIR_FIT_EARLY_CLOBBER = 1 << 2,
};

/* How one operand fits one enabled alternative of the pattern. */
typedef struct mir_fit {
    uint8_t flags;
    uint8_t tied_to;
} mir_fit;

enum {
    MIR_CALL_CONST = 1 << 0, /* Reads no memory but its arguments, and writes none. */
    MIR_CALL_PURE = 1 << 1,  /* Writes no memory. */
    MIR_CALL_NORETURN = 1 << 2,
    MIR_CALL_SIBLING = 1 << 3,
    MIR_CALL_RETURNS_TWICE = 1 << 4,
    MIR_CALL_FAKE = 1 << 5,     /* Calls nothing: it is an insn with a clobber set. */
    MIR_CALL_MAY_LOOP = 1 << 6, /* It is const or pure, but may never return. */
};

typedef struct mir_call {
    uint32_t flags;
    uint32_t usage_count;
    /* USEs of argument registers and stack slots, CLOBBERs, and a SET that says which argument
       the result equals. */
    const mir_expr *const *usage;
    const mir_convention *convention; /* Never null. */
} mir_call;

static inline bool mir_same_call(const mir_call *a, const mir_call *b)
{
    return a->flags == b->flags && a->convention == b->convention &&
           a->usage_count == b->usage_count &&
           mir_same_items(a->usage, b->usage, a->usage_count, sizeof(const mir_expr *));
}

/* A named fact. The text form keeps any name, so a check and the importer, or a target and the
   importer, can agree on one without a change to the IR. The value may be null. */
typedef struct mir_note {
    const char *name;
    const mir_expr *value;
} mir_note;

const mir_note *mir_find_note(const mir_note *notes, uint32_t count, const char *name);

typedef struct mir_location {
    const char *file; /* Null if there is no location, or only a handle. */
    uint32_t line, column;
    uint64_t handle; /* The host's own name for the location, which is costly to spell out. */
} mir_location;

enum {
    MIR_REF_USE = 1 << 0,
    MIR_REF_DEF = 1 << 1,
    MIR_REF_CLOBBER = 1 << 2,     /* With DEF: what it leaves is undefined. */
    MIR_REF_CONDITIONAL = 1 << 3, /* With DEF: under a predicate, so `killed` is empty. */
    MIR_REF_ADDRESS = 1 << 4,     /* Read in an address, or auto-modified. */
    MIR_REF_TRANSFER = 1 << 5,    /* Happens when control is transferred, after any delay slots. */
    MIR_REF_MARKER = 1 << 6,      /* With USE: from a USE, which computes nothing. */
    MIR_REF_UNDEF = 1 << 7,       /* With USE: the operand has MIR_OPERAND_UNDEF. */
    MIR_REF_NEW = 1 << 8,         /* With USE: the operand has MIR_OPERAND_NEW. */
    MIR_REF_PARTIAL = 1 << 9,     /* With DEF: keeps the rest of the register. */
};

/* One read or one write of one register. A call's clobber set is not listed. */
typedef struct mir_ref {
    uint32_t reg;
    uint16_t flags;
    mir_lanes lanes;      /* Those read or given a value. */
    mir_lanes killed;     /* Those whose old value is gone after a write. */
    uint16_t first, end;  /* The bytes read or given a value. */
    const mir_expr *expr; /* The REG. */
} mir_ref;

typedef struct mir_insn {
    uint32_t uid;
    uint8_t kind; /* mir_insn_kind */
    uint8_t has;  /* Derived: MIR_HAS_ flags of the effects and predicate. */
    uint16_t flags;
    uint16_t effect_count, operand_count, alternative_count, note_count;
    uint32_t ref_count;
    const char *opcode; /* Never null. */
    const mir_expr *predicate;
    const mir_expr *const *effects; /* They happen in parallel. */
    const mir_ref *refs;            /* Derived. */
    const mir_call *call;           /* Exactly in a MIR_INSN_CALL. */
    /* What the compiler says that the destination of the only SET equals, or null. */
    const mir_expr *equal;
    const mir_operand *operands;
    const mir_fit *fits; /* operand_count for each alternative in turn. */
    const mir_note *notes;
    mir_location location;
} mir_insn;

/* Copies `draft` and its arrays into the pool, and fills in what is derived. Names, and a call's
   convention, are not copied. Every hard register in it must be in the machine's file. */
const mir_insn *mir_make_insn(mir_pool *pool, const mir_machine *machine, const mir_insn *draft);

static inline bool mir_insn_runs(const mir_insn *insn)
{
    return insn->kind < MIR_INSN_DEBUG;
}

/* Null if it has none. */
static inline const mir_expr *mir_first_effect(const mir_insn *insn)
{
    return insn->effect_count ? insn->effects[0] : NULL;
}

/* Whether the operands, and how they fit each alternative, are the same. */
bool mir_same_operands(const mir_insn *a, const mir_insn *b);

static inline bool mir_is_sibling_call(const mir_insn *insn)
{
    return insn->call && (insn->call->flags & MIR_CALL_SIBLING);
}

static inline const mir_note *mir_insn_note(const mir_insn *insn, const char *name)
{
    return insn->note_count ? mir_find_note(insn->notes, insn->note_count, name) : NULL;
}

/* Whether `reader` reads some register that `writer` gives a value. */
bool mir_reads_result_of(const mir_insn *reader, const mir_insn *writer);

/* Whether it is an asm with an address in two parts. If its text never prints that operand, a back
   end may drop the insn that gives the high part. */
bool mir_may_lack_high_part(const mir_insn *insn);

/* Where a jump goes: a LABEL, RETURN, an IF_THEN_ELSE of those and PC, or a computed address.
   Null if no effect says, as in an asm goto. */
static inline const mir_expr *mir_jump_target(const mir_insn *insn)
{
    for (unsigned i = 0; i < insn->effect_count; i++) {
        const mir_expr *effect = insn->effects[i];
        if (effect->code == MIR_RETURN)
            return effect;
        if (effect->code == MIR_SET && effect->args[0]->code == MIR_PC)
            return effect->args[1];
    }
    return NULL;
}

#endif
