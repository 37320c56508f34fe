/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/ir/arena.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* AddressSanitizer sees only the bounds of a chunk, so under it each allocation has its own. */
#ifndef __has_feature
#define __has_feature(feature) 0
#endif
#if defined __SANITIZE_ADDRESS__ || __has_feature(address_sanitizer)
enum { CHUNK_SIZE = 0, CHUNKS_KEPT = 0 };
#else
enum { CHUNK_SIZE = 60 * 1024, CHUNKS_KEPT = 2 };
#endif

struct mir_chunk {
    mir_chunk *previous;
    size_t size;
    uint64_t bytes[];
};

void mir_arena_exhausted(mir_arena *arena)
{
    longjmp(*arena->escape, 1);
}

void *mir_arena_refill(mir_arena *arena, size_t size)
{
    size_t capacity = size > CHUNK_SIZE ? size : CHUNK_SIZE;
    if (arena->limit && arena->held + capacity > arena->limit)
        mir_arena_exhausted(arena);
    mir_chunk *chunk = arena->spare;
    if (chunk && capacity == CHUNK_SIZE) {
        arena->spare = chunk->previous;
    } else {
        chunk = malloc(sizeof *chunk + capacity);
        if (!chunk)
            mir_arena_exhausted(arena);
        chunk->size = capacity;
    }
    chunk->previous = arena->chunks;
    arena->chunks = chunk;
    arena->held += capacity;
    arena->next = (char *)chunk->bytes + size;
    arena->end = (char *)chunk->bytes + capacity;
    return chunk->bytes;
}

void *mir_grow(mir_arena *arena, const void *items, unsigned *capacity, size_t size)
{
    if (*capacity > UINT32_MAX / 4)
        mir_arena_exhausted(arena);
    unsigned larger = *capacity ? *capacity * 2 : 8;
    void *grown = mir_allocate_raw(arena, larger, size);
    if (*capacity)
        memcpy(grown, items, *capacity * size);
    *capacity = larger;
    return grown;
}

char *mir_format(mir_arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    size_t size = length < 0 ? 1 : (size_t)length + 1;
    char *text = MIR_NEW(arena, char, size);
    va_start(arguments, format);
    (void)vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

mir_arena_mark mir_arena_here(const mir_arena *arena)
{
    return (mir_arena_mark){arena->chunks, arena->next};
}

void mir_arena_release(mir_arena *arena, mir_arena_mark mark)
{
    while (arena->chunks != mark.chunk) {
        mir_chunk *chunk = arena->chunks;
        arena->chunks = chunk->previous;
        arena->held -= chunk->size;
        if (chunk->size == CHUNK_SIZE) {
            chunk->previous = arena->spare;
            arena->spare = chunk;
        } else {
            free(chunk);
        }
    }
    arena->next = mark.next;
    arena->end = mark.chunk ? (char *)mark.chunk->bytes + mark.chunk->size : NULL;
}

static void release_all_but(mir_arena *arena, unsigned kept)
{
    mir_arena_release(arena, (mir_arena_mark){NULL, NULL});
    mir_chunk **link = &arena->spare;
    for (; *link && kept; kept--)
        link = &(*link)->previous;
    while (*link) {
        mir_chunk *chunk = *link;
        *link = chunk->previous;
        free(chunk);
    }
}

void mir_arena_reset(mir_arena *arena)
{
    release_all_but(arena, CHUNKS_KEPT);
}

void mir_arena_free(mir_arena *arena)
{
    release_all_but(arena, 0);
}
