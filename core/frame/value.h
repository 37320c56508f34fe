/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the frame tracker knows of one register or stack slot. */
#ifndef MIR_FRAME_VALUE_H
#define MIR_FRAME_VALUE_H

#include "core/ir/function.h"
#include "core/support/range.h"

typedef enum mir_tracked_kind {
    MIR_TRACKED_UNKNOWN,  /* Something that the function computed. */
    MIR_TRACKED_CONSTANT, /* `offset`. */
    MIR_TRACKED_STACK,    /* `offset` bytes from stack base number `base`. */
    /* The low `size` bytes of what register `base` held on entry, plus `offset`. MIR_NONE stands
       for a return address that came in memory. */
    MIR_TRACKED_ENTRY,
    /* The entry value of register `base`, through the encoder of the target's inverse pair number
       `size`. The key was the stack pointer on entry plus `offset`. */
    MIR_TRACKED_ENCODED,
    /* The entry values of the registers in the mask `offset`, packed by such an encoder. */
    MIR_TRACKED_PACKED,
    /* It may or may not be the entry value of a register in the mask `offset`. It comes from an
       unspec with no meaning, or from a place that could not be worked out. */
    MIR_TRACKED_APPROXIMATE,
} mir_tracked_kind;

/* Where a stack base comes from. */
typedef enum mir_base_origin {
    MIR_BASE_ENTRY,   /* The stack pointer on entry. Its number is 0. */
    MIR_BASE_ALIGNED, /* Rounded down. */
    MIR_BASE_GROWN,   /* Moved by a variable amount, outside the prologue and epilogues. */
    MIR_BASE_JOINED,  /* The stack pointer where paths that disagree on it meet. */
    MIR_BASE_SHADOW,  /* The pointer to the shadow stack on entry. */
    MIR_BASE_OTHER,
} mir_base_origin;

typedef struct mir_tracked {
    uint8_t kind;      /* mir_tracked_kind */
    uint8_t origin;    /* mir_base_origin */
    uint8_t alignment; /* A stack base other than the first is a multiple of 1 << this. */
    uint8_t size;
    uint32_t base;
    int64_t offset;
} mir_tracked;

static inline bool mir_same_tracked(mir_tracked left, mir_tracked right)
{
    return left.kind == right.kind && left.base == right.base && left.offset == right.offset &&
           left.size == right.size;
}

/* Offsets wrap, as addresses do. */
static inline mir_tracked mir_tracked_plus(mir_tracked value, int64_t amount)
{
    value.offset = (int64_t)((uint64_t)value.offset + (uint64_t)amount);
    return value;
}

static inline int64_t mir_tracked_distance(mir_tracked to, mir_tracked from)
{
    return mir_offset_between(from.offset, to.offset);
}

/* A register's bit in a mask. Registers whose numbers differ by 64 share one. */
static inline uint64_t mir_register_bit(uint32_t reg)
{
    return (uint64_t)1 << (reg % 64);
}

/* The mask of the registers whose entry values may be recovered from `value`. */
static inline uint64_t mir_entry_sources(mir_tracked value)
{
    if (value.kind == MIR_TRACKED_ENTRY || value.kind == MIR_TRACKED_ENCODED)
        return mir_register_bit(value.base);
    return value.kind >= MIR_TRACKED_PACKED ? (uint64_t)value.offset : 0;
}

/* Unknown if the mask is empty. */
static inline mir_tracked mir_approximate(uint64_t sources)
{
    return (mir_tracked){.kind = sources ? MIR_TRACKED_APPROXIMATE : MIR_TRACKED_UNKNOWN,
                         .offset = (int64_t)sources};
}

/* Whether `value` is the entry value of `reg` in some form, or may be. */
static inline bool mir_may_be_entry_value(mir_tracked value, uint32_t reg)
{
    if (value.kind == MIR_TRACKED_ENTRY || value.kind == MIR_TRACKED_ENCODED)
        return value.base == reg;
    return mir_entry_sources(value) & mir_register_bit(reg);
}

static inline mir_tracked mir_shadow_stack_on_entry(void)
{
    return (mir_tracked){MIR_TRACKED_STACK, MIR_BASE_SHADOW, .base = UINT32_MAX - 1};
}

/* The call frame address: the top of the stack in the caller, before the call. */
static inline mir_tracked mir_call_frame_address(const mir_function *function)
{
    int64_t depth = function->abi.entry_offset;
    int64_t offset =
        function->abi.stack_bias + (function->machine->stack_grows_up ? -depth : depth);
    return (mir_tracked){.kind = MIR_TRACKED_STACK, .offset = offset};
}

/* A stack address is `remainder` bytes past a multiple of `modulus`, a power of two. */
typedef struct mir_congruence {
    uint64_t modulus, remainder;
} mir_congruence;

/* Takes the call frame address to be a multiple of `entry_alignment`, if that is not 0. */
static inline mir_congruence mir_congruence_of(const mir_function *function, mir_tracked address,
                                               uint64_t entry_alignment)
{
    if (address.origin != MIR_BASE_ENTRY)
        return (mir_congruence){(uint64_t)1 << address.alignment, (uint64_t)address.offset};
    return (mir_congruence){
        entry_alignment ? entry_alignment & -entry_alignment : 1,
        (uint64_t)mir_tracked_distance(address, mir_call_frame_address(function))};
}

static inline bool mir_is_return_address(const mir_function *function, mir_tracked value)
{
    return value.kind == MIR_TRACKED_ENTRY && value.base == mir_link_register(function) &&
           value.offset == 0;
}

#endif
