/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the source says of a memory access, such as `p->items[i].key`: where its base may point,
   and the objects that enclose it. These are the premises of core/memory/premises.h. */
#ifndef MIR_IR_REFERENCE_H
#define MIR_IR_REFERENCE_H

#include "core/support/map.h"
#include "core/support/range.h"

enum { MIR_MAX_PATH = 16, MIR_MAX_POINTS_TO = 256 };

/* The size of a range that has no known end. A range of size 0 says nothing at all. */
#define MIR_OPEN_ENDED ((uint64_t)1 << 60)

enum {
    MIR_LEVEL_ARRAY = 1 << 0,
    /* It is inside a union or a cast, so its type says nothing about what the memory holds. */
    MIR_LEVEL_PUNNED = 1 << 1,
};

/* One object on an access path. */
typedef struct mir_level {
    uint32_t type; /* Equal for equal types. It is 0 for an array of unknown length. */
    uint32_t flags;
    int32_t alias_set; /* Or 0 if unknown. */
    uint32_t size;     /* The bytes in the type, or in an array's element, or 0 if unknown. */
    mir_range within;  /* The part of this object in which the access lies. */
} mir_level;

enum {
    MIR_REFERENCE_CONSTANT = 1 << 0,  /* Nothing writes its base during this call. */
    MIR_REFERENCE_UNALIASED = 1 << 1, /* No pointer can point to its object. */
    MIR_REFERENCE_OFF_FRAME = 1 << 2, /* Its base was there before this function was called. */
    MIR_REFERENCE_PARTIAL = 1 << 3,   /* The compiler may know more than is recorded here. */

    /* The points-to set is known. It is the union of `variables` and some classes of objects. That
       of a declared object holds only the object. */
    MIR_POINTS_TO = 1 << 4,
    /* All of a class: what outlives the function, what has escaped from it, and what has escaped
       from its translation unit. */
    MIR_POINTS_TO_NONLOCAL = 1 << 5,
    MIR_POINTS_TO_ESCAPED = 1 << 6,
    MIR_POINTS_TO_UNIT_ESCAPED = 1 << 7,
    /* Some member of that class. */
    MIR_POINTS_TO_SOME_NONLOCAL = 1 << 8,
    MIR_POINTS_TO_SOME_ESCAPED = 1 << 9,
    MIR_POINTS_TO_SOME_UNIT_ESCAPED = 1 << 10,
};

typedef struct mir_reference {
    uint32_t flags;
    uint32_t pointer; /* Names its base pointer, or is 0 if its base is the access's object. */
    mir_range within; /* The bytes in which the access lies, counted from its base. */
    uint32_t size;    /* The bytes accessed, or 0 if unknown. */
    int32_t base_alias_set; /* That of the outermost object, or 0. */
    uint32_t pointee_size;  /* The bytes in the type that the pointer is used as, or 0. */
    /* In one clique other than 0, accesses with different bases are apart by `restrict`. */
    uint16_t clique, restrict_base;
    uint32_t depth, variable_count;
    uint64_t hash;
    const mir_level *path;     /* From the outermost object to the one accessed. */
    const uint32_t *variables; /* In rising order. */
} mir_reference;

/* The one copy of `draft` in `known`. The draft's `hash` is ignored. */
const mir_reference *mir_intern_reference(mir_arena *arena, mir_map *known,
                                          const mir_reference *draft);

#endif
