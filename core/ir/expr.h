/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Modes and expressions. Expressions are immutable and interned in a pool, so within one pool
   equal expressions, accesses and names are equal pointers. */
#ifndef MIR_IR_EXPR_H
#define MIR_IR_EXPR_H

#include "core/ir/reference.h"
#include "core/support/bits.h"
#include "core/support/map.h"

typedef enum mir_mode_class {
    MIR_MODE_VOID,
    MIR_MODE_BLOCK,
    MIR_MODE_INT,
    MIR_MODE_FLOAT, /* Binary, with the sign in the top bit of its precision. */
    MIR_MODE_CC,
    MIR_MODE_VECTOR,
    MIR_MODE_OTHER, /* Complex, decimal, composite, fixed-point: only its size is known. */
} mir_mode_class;

/* Within one pool, one name is one pointer. A mode outlives the pool that uses it. */
typedef struct mir_mode {
    const char *name;
    mir_mode_class kind;
    uint32_t size;                  /* Bytes. */
    uint32_t precision;             /* The bits that matter: 80 of XFmode's 128. */
    const struct mir_mode *element; /* Of a vector. */
} mir_mode;

/* The mode of what has none. */
extern const mir_mode mir_void_mode;

typedef enum mir_code {
#define MIR_CODE(name, spelling, arguments) MIR_##name,
#include "core/ir/codes.def"
#undef MIR_CODE
    MIR_CODE_COUNT
} mir_code;

const char *mir_code_name(mir_code code);
/* The number of arguments, or -1 for any. */
int mir_code_arity(mir_code code);
/* MIR_CODE_COUNT if there is none. */
mir_code mir_code_named(const char *text, size_t length);

enum {
    MIR_ACCESS_VOLATILE = 1 << 0,
    MIR_ACCESS_READONLY = 1 << 1,
    MIR_ACCESS_SPILL = 1 << 2, /* A slot that the allocator made. */
    MIR_ACCESS_SAVE = 1 << 3,  /* A slot where the prologue saves a register. */
    /* A local variable that no callee reads. A callee writes it only if the call is given its
       address, as the place for a result. */
    MIR_ACCESS_LOCAL = 1 << 4,
    MIR_ACCESS_OFFSET_KNOWN = 1 << 5,
    MIR_ACCESS_OUTSIDE = 1 << 6, /* The source itself reaches outside the object. */
    MIR_ACCESS_NO_TRAP = 1 << 7, /* It cannot fault. */
};

/* What the compiler knows of a memory access beyond its address. */
typedef struct mir_access {
    uint32_t flags;
    uint32_t space;    /* The address space; 0 is the generic one. */
    int32_t alias_set; /* 0 may alias anything. */
    uint32_t object;   /* The declared object accessed, or 0 if unknown or through a pointer. */
    int64_t offset;    /* Within the object. */
    int64_t size;      /* Bytes of a block access; otherwise, or if unknown, 0. */
    uint32_t align;    /* Its address is a multiple of this many bytes, or 0 if nothing is said. */
    uint32_t extent;   /* The bytes in the object, or 0 if unknown. */
    const mir_reference *reference; /* Interned, or null if the source says no more. */
} mir_access;

/* What an expression holds, at any depth. */
enum {
    MIR_HAS_REG = 1 << 0,
    MIR_HAS_VIRTUAL = 1 << 1,
    MIR_HAS_MEM = 1 << 2,
    MIR_HAS_AUTO_MODIFY = 1 << 3,
    MIR_HAS_VOLATILE = 1 << 4, /* A volatile access, unspec or asm. */
    MIR_HAS_OPAQUE = 1 << 5,
    MIR_HAS_LABEL = 1 << 6,
    MIR_HAS_CALL = 1 << 7,
};

enum { MIR_MAX_DEPTH = 200, MIR_MAX_ARGUMENTS = 4096, MIR_RECENT_BODIES = 256 };

typedef struct mir_expr {
    uint8_t code; /* mir_code */
    uint8_t has;
    uint8_t depth;
    uint16_t count; /* Of arguments. */
    uint16_t span;  /* See codes.def. A virtual register has 0. */
    uint64_t hash;
    const mir_mode *mode; /* Never null. */
    int64_t number;
    union {
        const char *name;         /* Interned, for the codes that have one. */
        const mir_access *access; /* Interned, and never null in a MEM. */
    };
    const struct mir_expr *const *args;
    const struct mir_expr *user; /* The pool's own: an expression that has this as an argument. */
} mir_expr;

/* A zeroed pool is empty. All captures of a function share one. */
typedef struct mir_pool {
    mir_arena arena;
    const mir_expr **exprs; /* An open table, by hash, of those that are no `user`. */
    uint32_t expr_count, expr_capacity;
    mir_map names, accesses, references;
    /* The latest insns, by the hash of their first effect. One with the same body shares arrays. */
    const struct mir_insn *bodies[MIR_RECENT_BODIES];
    const struct mir_machine *body_machine;
    mir_map modes; /* By the hash of their name, for whoever makes modes from text. */
} mir_pool;

/* Forgets everything, and keeps the memory for reuse. */
void mir_pool_reset(mir_pool *pool);

/* Makes room for this many expressions in all, which is quicker than growing to it. */
void mir_pool_reserve(mir_pool *pool, uint32_t count);

const char *mir_intern(mir_pool *pool, const char *text, size_t length);
/* The hash of a name that mir_intern returned. */
static inline uint64_t mir_name_hash(const char *name)
{
    uint64_t hash;
    memcpy(&hash, name - sizeof hash, sizeof hash);
    return hash;
}

const mir_access *mir_intern_access(mir_pool *pool, const mir_access *access);

/* Interns `draft`, of which `has`, `depth`, `hash` and `user` are ignored. The caller gives it the
   right number of arguments, and keeps within MIR_MAX_DEPTH, so that readers may recurse. */
const mir_expr *mir_intern_expr(mir_pool *pool, const mir_expr *draft);

const mir_expr *mir_const(mir_pool *pool, int64_t value);
/* `span` is the number of hard registers, or 0 for a virtual register. */
const mir_expr *mir_reg(mir_pool *pool, const mir_mode *mode, uint32_t number, uint32_t span);
const mir_expr *mir_unary(mir_pool *pool, mir_code code, const mir_mode *mode, const mir_expr *arg);
const mir_expr *mir_binary(mir_pool *pool, mir_code code, const mir_mode *mode,
                           const mir_expr *left, const mir_expr *right);

/* An integer mode of 1, 2, 4 or 8 bytes, or else a block, for expressions that are only run. */
const mir_mode *mir_mode_of_size(int64_t size);
/* A MEM like `mem`, over this many bytes. */
const mir_expr *mir_resized_mem(mir_pool *pool, const mir_expr *mem, int64_t size);

static inline bool mir_is_comparison(const mir_expr *expr)
{
    return expr->code >= MIR_EQ && expr->code <= MIR_LTGT;
}

static inline bool mir_is_auto_modify(const mir_expr *expr)
{
    return expr->code >= MIR_PRE_INC && expr->code <= MIR_POST_MODIFY;
}

static inline bool mir_is_opaque(const mir_expr *expr)
{
    return expr->code >= MIR_OPAQUE;
}

static inline bool mir_is_virtual(const mir_expr *expr)
{
    return expr->code == MIR_REG && expr->span == 0;
}

/* The bytes that a MEM covers, or 0 if unknown. */
static inline int64_t mir_mem_size(const mir_expr *mem)
{
    return mem->mode->kind == MIR_MODE_BLOCK ? mem->access->size : mem->mode->size;
}

#endif
