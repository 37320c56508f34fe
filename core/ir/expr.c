/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/ir/expr.h"

enum { ARGUMENTS_TRIED = 2 };

const mir_mode mir_void_mode = {"VOID", MIR_MODE_VOID, 0, 0, NULL};

static const struct {
    const char *name;
    size_t length;
    int arity;
} codes[] = {
#define MIR_CODE(name, spelling, arguments) {spelling, sizeof(spelling) - 1, arguments},
#include "core/ir/codes.def"
#undef MIR_CODE
};

const char *mir_code_name(mir_code code)
{
    return codes[code].name;
}

int mir_code_arity(mir_code code)
{
    return codes[code].arity;
}

mir_code mir_code_named(const char *text, size_t length)
{
    for (int code = 0; code < MIR_CODE_COUNT; code++)
        if (codes[code].length == length && codes[code].name[0] == text[0] &&
            memcmp(codes[code].name, text, length) == 0)
            return (mir_code)code;
    return MIR_CODE_COUNT;
}

void mir_pool_reset(mir_pool *pool)
{
    mir_arena_reset(&pool->arena);
    *pool = (mir_pool){.arena = pool->arena};
}

/* Each map is keyed by a hash of the content. After a collision, the next key is tried. */

const char *mir_intern(mir_pool *pool, const char *text, size_t length)
{
    uint64_t hash = mir_hash_text(text, length);
    for (uint64_t key = hash;; key++) {
        mir_map_value *slot = mir_map_at(&pool->arena, &pool->names, key);
        if (!slot->constant) {
            char *copy = MIR_NEW_RAW(&pool->arena, char, sizeof hash + length + 1);
            memcpy(copy, &hash, sizeof hash);
            memcpy(copy + sizeof hash, text, length);
            copy[sizeof hash + length] = '\0';
            slot->constant = copy + sizeof hash;
            return slot->constant;
        }
        const char *known = slot->constant;
        if (strlen(known) == length && memcmp(known, text, length) == 0)
            return known;
    }
}

static uint64_t hash_access(const mir_access *access)
{
    uint64_t hash = mir_mix((uint64_t)access->flags << 32 | access->space,
                            (uint64_t)(uint32_t)access->alias_set << 32 | access->object);
    hash += (uint64_t)access->size + ((uint64_t)access->align << 40) + access->extent * 31ULL;
    return mir_mix(hash + (access->reference ? access->reference->hash : 0),
                   (uint64_t)access->offset);
}

const mir_access *mir_intern_access(mir_pool *pool, const mir_access *access)
{
    for (uint64_t key = hash_access(access);; key++) {
        mir_map_value *slot = mir_map_at(&pool->arena, &pool->accesses, key);
        if (!slot->constant)
            slot->constant = MIR_COPY(&pool->arena, mir_access, access, 1);
        if (memcmp(slot->constant, access, sizeof *access) == 0)
            return slot->constant;
    }
}

static uint64_t hash_expr(const mir_expr *expr)
{
    uint64_t hash = expr->code | (uint64_t)expr->span << 8;
    for (const char *letter = expr->mode->name; *letter; letter++)
        hash = hash * 0x100000001b3ULL + (unsigned char)*letter;
    if (expr->code == MIR_MEM)
        hash += hash_access(expr->access);
    else if (expr->name)
        hash += mir_name_hash(expr->name);
    for (unsigned i = 0; i < expr->count; i++)
        hash = hash * 0x9e3779b97f4a7c15ULL + expr->args[i]->hash;
    return mir_mix(hash, (uint64_t)expr->number);
}

static bool same_expr(const mir_expr *a, const mir_expr *b)
{
    if (a->code != b->code || a->mode != b->mode || a->number != b->number || a->name != b->name ||
        a->span != b->span || a->count != b->count)
        return false;
    for (unsigned i = 0; i < a->count; i++)
        if (a->args[i] != b->args[i])
            return false;
    return true;
}

static uint8_t own_contents(const mir_expr *expr)
{
    switch (expr->code) {
    case MIR_REG:
        return expr->span ? MIR_HAS_REG : MIR_HAS_REG | MIR_HAS_VIRTUAL;
    case MIR_MEM:
        return MIR_HAS_MEM | (expr->access->flags & MIR_ACCESS_VOLATILE ? MIR_HAS_VOLATILE : 0);
    case MIR_LABEL:
        return MIR_HAS_LABEL;
    case MIR_CALL:
        return MIR_HAS_CALL;
    case MIR_UNSPEC_VOLATILE:
    case MIR_ASM_VOLATILE:
        return MIR_HAS_OPAQUE | MIR_HAS_VOLATILE;
    default:
        if (mir_is_auto_modify(expr))
            return MIR_HAS_AUTO_MODIFY;
        return mir_is_opaque(expr) ? MIR_HAS_OPAQUE : 0;
    }
}

static mir_expr *copy_expr(mir_arena *arena, const mir_expr *draft, uint64_t hash)
{
    mir_expr *expr = MIR_COPY(arena, mir_expr, draft, 1);
    expr->args = MIR_COPY(arena, const mir_expr *, draft->args, draft->count);
    expr->hash = hash;
    expr->user = NULL;
    expr->has = own_contents(draft);
    expr->depth = 1;
    for (unsigned i = 0; i < draft->count; i++) {
        expr->has |= draft->args[i]->has;
        if (draft->args[i]->depth >= expr->depth)
            expr->depth = draft->args[i]->depth + 1;
    }
    return expr;
}

void mir_pool_reserve(mir_pool *pool, uint32_t count)
{
    uint32_t old = pool->expr_capacity;
    uint32_t capacity = old ? old : 256;
    for (; capacity / 8 * 5 <= count; capacity *= capacity < 4096 ? 4 : 2)
        if (capacity >> 31)
            mir_arena_exhausted(&pool->arena);
    if (capacity == old)
        return;
    const mir_expr **table = MIR_NEW(&pool->arena, const mir_expr *, capacity);
    for (uint32_t i = 0; i < old; i++) {
        if (!pool->exprs[i])
            continue;
        uint32_t index = (uint32_t)pool->exprs[i]->hash & (capacity - 1);
        while (table[index])
            index = (index + 1) & (capacity - 1);
        table[index] = pool->exprs[i];
    }
    mir_discard(&pool->arena, (const void *)pool->exprs, old * sizeof(const mir_expr *));
    pool->exprs = table;
    pool->expr_capacity = capacity;
}

const mir_expr *mir_intern_expr(mir_pool *pool, const mir_expr *draft)
{
    uint64_t hash = hash_expr(draft);
    /* An expression is kept with the first of its arguments that has room. Those were just made or
       found, while a look into the table of a large function waits for memory. */
    for (unsigned i = 0; i < draft->count && i < ARGUMENTS_TRIED; i++) {
        mir_expr *arg = (mir_expr *)draft->args[i];
        if (!arg->user)
            return arg->user = copy_expr(&pool->arena, draft, hash);
        if (arg->user->hash == hash && same_expr(arg->user, draft))
            return arg->user;
    }
    if (pool->expr_count >= pool->expr_capacity / 8 * 5)
        mir_pool_reserve(pool, pool->expr_count);
    uint32_t mask = pool->expr_capacity - 1;
    uint32_t index = (uint32_t)hash & mask;
    for (const mir_expr *known; (known = pool->exprs[index]); index = (index + 1) & mask)
        if (known->hash == hash && same_expr(known, draft))
            return known;
    pool->exprs[index] = copy_expr(&pool->arena, draft, hash);
    pool->expr_count++;
    return pool->exprs[index];
}

const mir_expr *mir_const(mir_pool *pool, int64_t value)
{
    mir_expr draft = {.code = MIR_CONST, .mode = &mir_void_mode, .number = value};
    return mir_intern_expr(pool, &draft);
}

const mir_expr *mir_reg(mir_pool *pool, const mir_mode *mode, uint32_t number, uint32_t span)
{
    mir_expr draft = {.code = MIR_REG, .mode = mode, .number = number, .span = (uint16_t)span};
    return mir_intern_expr(pool, &draft);
}

const mir_expr *mir_unary(mir_pool *pool, mir_code code, const mir_mode *mode, const mir_expr *arg)
{
    mir_expr draft = {.code = code, .mode = mode, .count = 1, .args = &arg};
    return mir_intern_expr(pool, &draft);
}

const mir_expr *mir_binary(mir_pool *pool, mir_code code, const mir_mode *mode,
                           const mir_expr *left, const mir_expr *right)
{
    const mir_expr *args[] = {left, right};
    mir_expr draft = {.code = code, .mode = mode, .count = 2, .args = args};
    return mir_intern_expr(pool, &draft);
}

const mir_mode *mir_mode_of_size(int64_t size)
{
    static const mir_mode modes[] = {{"BLK", MIR_MODE_BLOCK, 0, 0, NULL},
                                     {"QI", MIR_MODE_INT, 1, 8, NULL},
                                     {"HI", MIR_MODE_INT, 2, 16, NULL},
                                     {"SI", MIR_MODE_INT, 4, 32, NULL},
                                     {"DI", MIR_MODE_INT, 8, 64, NULL}};
    for (size_t i = 1; i < sizeof modes / sizeof *modes; i++)
        if (modes[i].size == size)
            return &modes[i];
    return &modes[0];
}

const mir_expr *mir_resized_mem(mir_pool *pool, const mir_expr *mem, int64_t size)
{
    mir_expr draft = *mem;
    draft.mode = mir_mode_of_size(size);
    mir_access access = *mem->access;
    access.size = draft.mode->size ? 0 : size;
    draft.access = mir_intern_access(pool, &access);
    return mir_intern_expr(pool, &draft);
}
