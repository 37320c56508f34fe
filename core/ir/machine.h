/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The register file and the data layout that a function is compiled for.

   A register is a range of bytes, numbered from its least significant end. A value that spans
   several hard registers is shared out equally among them, and lies in the low bytes of each.

   Sets of registers record *lanes*: a register's bytes 0, 1, 2-3, 4-7, 8-15, 16-31, 32-63, and
   the rest, one bit each. */
#ifndef MIR_IR_MACHINE_H
#define MIR_IR_MACHINE_H

#include "core/ir/expr.h"

#define MIR_NONE UINT32_MAX

enum {
    MIR_REGISTER_FIXED = 1 << 0,  /* Not allocated. It has a value on entry. */
    MIR_REGISTER_GLOBAL = 1 << 1, /* Holds a global variable: every call reads and writes it. */
    MIR_REGISTER_SOFT = 1 << 2,   /* Exists only until elimination. */
    MIR_REGISTER_FLAGS = 1 << 3,  /* Holds condition codes. */
    MIR_REGISTER_STACK = 1 << 4,  /* Part of a register stack. */
    MIR_REGISTER_ZERO = 1 << 5,   /* Always reads as zero. */
    MIR_REGISTER_FLOAT = 1 << 6,  /* Holds every floating mode in one internal format. */
    /* Points into a second stack, which holds only return addresses. Calls preserve it. */
    MIR_REGISTER_SHADOW = 1 << 7,
};

typedef struct mir_register {
    const char *name; /* Unique in the file. */
    uint16_t size;    /* Bytes. */
    uint16_t flags;
} mir_register;

typedef enum mir_extension { MIR_EXTEND_NONE, MIR_EXTEND_ZERO, MIR_EXTEND_SIGN } mir_extension;

typedef struct mir_count_at_zero {
    bool defined;
    int16_t value;
} mir_count_at_zero;

typedef struct mir_machine {
    const mir_register *registers;
    uint32_t register_count; /* Virtual registers are numbered from here on. */
    uint32_t stack_pointer;  /* These three may be MIR_NONE. */
    uint32_t frame_pointer;  /* The hard one. */
    uint32_t pic_register;
    /* Virtual register `virtual_bias` + N is spelled %N. It is 0 where the numbers are GCC's. */
    uint32_t virtual_bias;
    uint8_t word_size, pointer_size; /* Bytes. */
    bool big_endian;                 /* Of bytes in memory, and of elements in a vector. */
    bool registers_big_endian;       /* The first of several registers is the most significant. */
    bool bits_big_endian;            /* Bit fields count from the most significant end. */
    bool stack_grows_up;
    bool shift_count_truncated;
    int8_t true_value;      /* Of a scalar comparison: 1 or -1. */
    uint32_t vector_length; /* The value given to the indeterminate of scalable sizes. */
    /* A scalable vector that is narrower than the full length has its elements evenly spread over a
   register. */
    bool spreads_vectors;
    /* On machines whose operations all write a whole word, how a load of 1, 2 and 4 bytes fills
           the rest of it. */
    bool word_operations;
    uint8_t load_extension[3]; /* mir_extension */
    /* What CLZ and CTZ give for a zero of 1, 2, 4 and 8 bytes, where the machine defines that. */
    mir_count_at_zero clz_at_zero[4], ctz_at_zero[4];
} mir_machine;

typedef uint8_t mir_lanes;
enum { MIR_ALL_LANES = 0xff };

/* The lane that holds a byte. */
static inline unsigned mir_lane_of(uint32_t byte)
{
    if (byte >= 64)
        return 7;
    return byte ? 32 - (unsigned)__builtin_clz(byte) : 0;
}

/* The lanes that bytes [first, end) touch. */
static inline mir_lanes mir_lanes_touched(uint32_t first, uint32_t end)
{
    if (first >= end)
        return 0;
    return (mir_lanes)((2U << mir_lane_of(end - 1)) - (1U << mir_lane_of(first)));
}

/* The lanes of a register of `size` bytes that have nothing outside bytes [first, end). */
static inline mir_lanes mir_lanes_covered(uint32_t first, uint32_t end, uint32_t size)
{
    return (mir_lanes) ~(mir_lanes_touched(0, first) | mir_lanes_touched(end, size));
}

/* For each hard register, how many of its low bytes a call preserves. */
typedef struct mir_convention {
    const uint16_t *preserved;
} mir_convention;

/* The lanes of hard register `number` that a call may destroy. */
static inline mir_lanes mir_lanes_clobbered(const mir_machine *machine,
                                            const mir_convention *convention, uint32_t number)
{
    uint32_t kept = convention->preserved[number];
    if (kept >= machine->registers[number].size)
        return 0;
    return (mir_lanes)~mir_lanes_touched(0, kept);
}

#endif
