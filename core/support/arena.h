/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Bump allocation. Everything in core/ lives in an arena and dies with it. Allocation never
   returns null: when memory or the limit runs out it jumps to `escape`, which each entry point
   of the library sets before it allocates. */
#ifndef MIR_SUPPORT_ARENA_H
#define MIR_SUPPORT_ARENA_H

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

typedef struct mir_chunk mir_chunk;
typedef struct mir_large mir_large;

/* A zeroed arena is empty and has no limit. */
typedef struct mir_arena {
    char *next, *end;
    mir_chunk *chunks;
    mir_chunk *spare; /* Released chunks, kept for reuse. */
    mir_large *large; /* Allocations too large to share a chunk. */
    size_t held;      /* Bytes in `chunks` and `large`. */
    size_t limit;     /* The most that `held` may reach, or 0. */
    jmp_buf *escape;
} mir_arena;

typedef struct mir_arena_mark {
    mir_chunk *chunk;
    char *next;
    mir_large *large;
} mir_arena_mark;

enum { MIR_LARGE_SIZE = 8 * 1024 };

void *mir_arena_refill(mir_arena *arena, size_t size) __attribute__((cold));
void mir_arena_exhausted(mir_arena *arena) __attribute__((noreturn));

/* Uninitialised memory, aligned to 8 bytes. */
static inline void *mir_allocate_raw(mir_arena *arena, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > (size_t)-1 / 2)
        mir_arena_exhausted(arena);
    bytes = bytes ? (bytes + 7) & ~(size_t)7 : 8;
    if (bytes > MIR_LARGE_SIZE || bytes > (size_t)(arena->end - arena->next))
        return mir_arena_refill(arena, bytes);
    void *memory = arena->next;
    arena->next += bytes;
    return memory;
}

/* Zeroed memory. */
static inline void *mir_allocate(mir_arena *arena, size_t count, size_t size)
{
    void *memory = mir_allocate_raw(arena, count, size);
    return memset(memory, 0, count * size);
}

#define MIR_NEW(arena, type, count) ((type *)mir_allocate(arena, count, sizeof(type)))
#define MIR_NEW_RAW(arena, type, count) ((type *)mir_allocate_raw(arena, count, sizeof(type)))

/* Null if there is nothing to copy. */
static inline void *mir_copy(mir_arena *arena, const void *items, size_t count, size_t size)
{
    return count ? memcpy(mir_allocate_raw(arena, count, size), items, count * size) : NULL;
}

#define MIR_COPY(arena, type, items, count) ((type *)mir_copy(arena, items, count, sizeof(type)))

/* Byte for byte. An empty array may be null. */
static inline bool mir_same_items(const void *left, const void *right, size_t count, size_t size)
{
    return left == right || count == 0 || memcmp(left, right, count * size) == 0;
}

/* A growing array: MIR_LIST(int) numbers = {0}; *MIR_PUSH(arena, &numbers) = 7; */
#define MIR_LIST(type)                                                                             \
    struct {                                                                                       \
        type *items;                                                                               \
        unsigned count, capacity;                                                                  \
    }
#define MIR_PUSH(arena, list)                                                                      \
    ((void)((list)->count == (list)->capacity &&                                                   \
            ((list)->items = (__typeof__((list)->items))mir_grow(                                  \
                 arena, (list)->items, &(list)->capacity, sizeof *(list)->items))),                \
     &(list)->items[(list)->count++])
void *mir_grow(mir_arena *arena, const void *items, unsigned *capacity, size_t size);

/* Says that nothing refers to a table any more. If it is large, its memory is freed at once. */
void mir_discard(mir_arena *arena, const void *table, size_t size);

/* printf into the arena. */
char *mir_format(mir_arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Releasing a mark frees all that was allocated since it was taken. */
mir_arena_mark mir_arena_here(const mir_arena *arena);
void mir_arena_release(mir_arena *arena, mir_arena_mark mark);
/* Releases everything. A little memory is kept for reuse, and the host gets the rest back. */
void mir_arena_reset(mir_arena *arena);
/* Gives the memory back to the system. The arena can be used again. */
void mir_arena_free(mir_arena *arena);

#endif
