/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Follows the values that make up a frame through one capture.

   State: for each hard register and stack slot, a mir_tracked that holds on every path. Transfer:
   a step evaluates its effects on the old state, and whatever else it writes becomes unknown.
   Join: what differs becomes unknown, except the stack pointer, which gets a base of its own.

   It assumes that addresses with different bases do not overlap, and that the program's own
   pointers never reach a slot where a register is saved. */
#ifndef MIR_FRAME_TRACK_H
#define MIR_FRAME_TRACK_H

#include "core/analysis/subject.h"

typedef enum mir_tracked_kind {
    MIR_TRACKED_UNKNOWN,  /* Something that the function computed. */
    MIR_TRACKED_CONSTANT, /* `offset`. */
    MIR_TRACKED_STACK,    /* `offset` bytes from stack base number `base`. */
    /* The low `size` bytes of what register `base` held on entry, plus `offset`. MIR_NONE stands
       for a return address that came in memory. */
    MIR_TRACKED_ENTRY,
    /* An entry value that went through an opaque operation: signed, or packed with others. */
    MIR_TRACKED_ENCODED,
    MIR_TRACKED_LOST, /* Restored from a place that could not be worked out. */
} mir_tracked_kind;

/* Where a stack base comes from. */
typedef enum mir_base_origin {
    MIR_BASE_ENTRY,   /* The stack pointer on entry. Its number is 0. */
    MIR_BASE_ALIGNED, /* Rounded down to a multiple of 1 << `alignment`. */
    MIR_BASE_GROWN,   /* Moved by a variable amount, outside the prologue and epilogues. */
    MIR_BASE_JOINED,  /* The stack pointer where paths that disagree on it meet. */
    MIR_BASE_OTHER,
} mir_base_origin;

typedef struct mir_tracked {
    uint8_t kind;   /* mir_tracked_kind */
    uint8_t origin; /* mir_base_origin */
    uint8_t alignment;
    uint8_t size;
    uint32_t base;
    int64_t offset;
} mir_tracked;

typedef struct mir_tracked_register {
    uint32_t reg;
    mir_tracked value;
} mir_tracked_register;

typedef struct mir_tracked_slot {
    uint32_t base, size;
    int64_t offset;
    mir_tracked value;
} mir_tracked_slot;

enum { MIR_TRACK_REGISTERS = 256, MIR_TRACK_KNOWN = 32, MIR_TRACK_SLOTS = 192 };

/* Only entry values and saved stack pointers are followed into slots. */
typedef struct mir_track_state {
    mir_tracked stack_pointer;
    int64_t pushed; /* Bytes of arguments, by the last note. */
    /* The registers that hold all that the function must preserve of their entry values. */
    uint64_t intact[MIR_TRACK_REGISTERS / 64];
    const mir_tracked_slot *slots; /* Immutable, and shared between states. */
    uint32_t slot_count, known_count;
    mir_tracked_register *known; /* The other registers that are not unknown. */
} mir_track_state;

/* A load or store at a known place in the stack, or a store to a spill slot anywhere. */
typedef struct mir_stack_access {
    const mir_insn *insn;
    const mir_expr *mem;
    mir_tracked address;
    mir_tracked stack_pointer; /* The deeper of those before and after the step. */
    bool stores;
} mir_stack_access;

/* The state in which a callee is entered. */
typedef struct mir_tracked_call {
    const mir_insn *insn;
    mir_tracked stack_pointer;
    mir_tracked settled; /* The stack pointer after the call, less the pushed arguments. */
} mir_tracked_call;

typedef struct mir_tracked_block {
    mir_track_state *start; /* Null if the block is not reached. */
    mir_track_state *exit;  /* The state on its edge out of the function, or null. */
    bool released;          /* That exit is an insn that hides a whole epilogue. */
    /* Ranges of the track's lists. */
    uint32_t first_access, access_end, first_call, call_end;
} mir_tracked_block;

/* Two edges bring different offsets from one base to the stack pointer. */
typedef struct mir_stack_conflict {
    uint32_t block, from;
    int64_t difference; /* That of the edge from `from`, less that of the earlier ones. */
} mir_stack_conflict;

typedef struct mir_frame_track {
    const mir_function *function;
    mir_arena *arena;
    mir_tracked_block *blocks;
    MIR_LIST(mir_stack_access) accesses;
    MIR_LIST(mir_tracked_call) calls;
    MIR_LIST(mir_stack_conflict) conflicts;
    uint64_t preserved[MIR_TRACK_REGISTERS / 64]; /* Intact on entry. */
    bool has_args_size;                           /* Some insn has that note. */
    /* An insn of a prologue or epilogue that makes the stack or frame pointer no address in the
       stack, or null. */
    const mir_insn *garbler;
    uint32_t garbler_block;
    mir_map data; /* The constant pool by address, once it has been needed. */
} mir_frame_track;

/* Null if the machine has no stack pointer, or more than MIR_TRACK_REGISTERS registers. */
const mir_frame_track *mir_track_frame(mir_arena *arena, mir_subject *subject);

/* The stack base of the stack pointer at the start of a block where paths disagree on it. */
static inline uint32_t mir_joined_base(uint32_t block)
{
    return 2 + 2 * block;
}

static inline bool mir_is_intact(const mir_track_state *state, uint32_t reg)
{
    return state->intact[reg / 64] >> (reg % 64) & 1;
}

/* Offsets wrap, as addresses do. */
static inline mir_tracked mir_tracked_plus(mir_tracked value, int64_t amount)
{
    value.offset = (int64_t)((uint64_t)value.offset + (uint64_t)amount);
    return value;
}

static inline int64_t mir_tracked_distance(mir_tracked to, mir_tracked from)
{
    return (int64_t)((uint64_t)to.offset - (uint64_t)from.offset);
}

/* The stack pointer with the pushed arguments dropped. */
static inline mir_tracked mir_settled_stack_pointer(const mir_machine *machine,
                                                    const mir_track_state *state)
{
    uint64_t pushed = (uint64_t)state->pushed;
    return mir_tracked_plus(state->stack_pointer,
                            (int64_t)(machine->stack_grows_up ? -pushed : pushed));
}

mir_tracked mir_register_value(const mir_machine *machine, const mir_track_state *state,
                               uint32_t reg);
/* The slot that holds the byte at `address`, or null. */
const mir_tracked_slot *mir_slot_at(const mir_track_state *state, mir_tracked address);

/* The register that holds the return address on entry, or MIR_NONE. */
uint32_t mir_link_register(const mir_function *function);

static inline bool mir_is_return_address(const mir_function *function, mir_tracked value)
{
    return value.kind == MIR_TRACKED_ENTRY && value.base == mir_link_register(function);
}

/* Whether the function must give `reg` back as it got it. The stack pointer is not one. */
static inline bool mir_must_preserve(const mir_function *function, uint32_t reg)
{
    const mir_machine *machine = function->machine;
    unsigned flags = machine->registers[reg].flags;
    if (!function->abi.convention->preserved[reg] || reg == machine->stack_pointer ||
        (flags & (MIR_REGISTER_GLOBAL | MIR_REGISTER_SOFT)))
        return false;
    return !(flags & MIR_REGISTER_FIXED) || reg == machine->frame_pointer;
}

/* Walks a block step by step, along the path on which its closing jump is `taken` or not. */
typedef struct mir_track_cursor {
    mir_frame_track *track;
    const mir_block *block;
    uint32_t index; /* Of the next item. */
    bool taken;
    bool forked;   /* An item so far depends on `taken`. */
    bool released; /* See mir_tracked_block. */
    bool records;  /* Accesses and calls are added to the track. */
    mir_track_state state;
    mir_tracked_register known[MIR_TRACK_KNOWN];
} mir_track_cursor;

/* The block must be one that is reached. */
void mir_track_enter(mir_track_cursor *cursor, const mir_frame_track *track, uint32_t block,
                     bool taken);
void mir_track_step(mir_track_cursor *cursor);

#endif
