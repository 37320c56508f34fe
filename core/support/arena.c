/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/support/arena.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* AddressSanitizer sees only the bounds of a chunk, so under it every allocation is large. */
#ifndef __has_feature
#define __has_feature(feature) 0
#endif
#if defined __SANITIZE_ADDRESS__ || __has_feature(address_sanitizer)
enum { LARGE_SIZE = 0 };
#else
enum { LARGE_SIZE = MIR_LARGE_SIZE };
#endif
enum { CHUNK_SIZE = 32 * 1024, CHUNKS_KEPT = 2, LARGE_SEARCHED = 64 };

struct mir_chunk {
    mir_chunk *previous;
    uint64_t bytes[CHUNK_SIZE / sizeof(uint64_t)];
};

/* It outlives the memory that it names, since a mark may refer to it. */
struct mir_large {
    mir_large *previous;
    void *memory;
    size_t size;
};

void mir_arena_exhausted(mir_arena *arena)
{
    longjmp(*arena->escape, 1);
}

static void *obtain(mir_arena *arena, size_t size)
{
    void *memory = malloc(size);
    if (!memory)
        mir_arena_exhausted(arena);
    return memory;
}

static void *allocate_large(mir_arena *arena, size_t size)
{
    mir_large *large = obtain(arena, sizeof *large);
    *large = (mir_large){arena->large, NULL, 0};
    arena->large = large;
    large->memory = obtain(arena, size);
    large->size = size;
    arena->held += size;
    return large->memory;
}

static void free_large(mir_arena *arena, mir_large *large)
{
    free(large->memory);
    arena->held -= large->size;
    *large = (mir_large){large->previous, NULL, 0};
}

void *mir_arena_refill(mir_arena *arena, size_t size)
{
    bool is_large = size > LARGE_SIZE;
    if (arena->limit && arena->held + (is_large ? size : CHUNK_SIZE) > arena->limit)
        mir_arena_exhausted(arena);
    if (is_large)
        return allocate_large(arena, size);
    mir_chunk *chunk = arena->spare;
    if (chunk)
        arena->spare = chunk->previous;
    else
        chunk = obtain(arena, sizeof *chunk);
    chunk->previous = arena->chunks;
    arena->chunks = chunk;
    arena->held += CHUNK_SIZE;
    arena->next = (char *)chunk->bytes + size;
    arena->end = (char *)chunk->bytes + CHUNK_SIZE;
    return chunk->bytes;
}

void mir_discard(mir_arena *arena, const void *table, size_t size)
{
    mir_large *large = size > LARGE_SIZE ? arena->large : NULL;
    for (unsigned searched = 0; large && searched < LARGE_SEARCHED; searched++) {
        if (large->memory == table) {
            free_large(arena, large);
            return;
        }
        large = large->previous;
    }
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
    return (mir_arena_mark){arena->chunks, arena->next, arena->large};
}

void mir_arena_release(mir_arena *arena, mir_arena_mark mark)
{
    while (arena->chunks != mark.chunk) {
        mir_chunk *chunk = arena->chunks;
        arena->chunks = chunk->previous;
        arena->held -= CHUNK_SIZE;
        chunk->previous = arena->spare;
        arena->spare = chunk;
    }
    while (arena->large != mark.large) {
        mir_large *large = arena->large;
        arena->large = large->previous;
        free_large(arena, large);
        free(large);
    }
    arena->next = mark.next;
    arena->end = mark.chunk ? (char *)mark.chunk->bytes + CHUNK_SIZE : NULL;
}

static void release_all_but(mir_arena *arena, unsigned kept)
{
    mir_arena_release(arena, (mir_arena_mark){NULL, NULL, NULL});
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
