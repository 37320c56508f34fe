/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/support/packed.h"

enum { MOST_UNPACKED = 96, SHORTEST_RUN = 2, USUAL_RUN = 16, LONGEST_RUN = 64, LEAST_ROOM = 2048 };

typedef struct run {
    uint64_t bytes;
    uint64_t words[];
} run;

void *mir_borrow_room(mir_packer *packer, size_t count, size_t size)
{
    size_t bytes = count * size;
    if (!packer->buffer || bytes > packer->capacity - packer->used) {
        packer->capacity = 2 * packer->capacity + bytes + LEAST_ROOM;
        packer->buffer = MIR_NEW_RAW(packer->arena, char, packer->capacity);
        packer->used = 0;
    }
    packer->used += bytes;
    return packer->buffer + packer->used - bytes;
}

static uint64_t hash_item(const char *item, size_t size)
{
    uint64_t hash = 0;
    for (size_t done = 0; done < size; done += sizeof hash) {
        uint64_t word;
        memcpy(&word, item + done, sizeof word);
        hash = (hash << 13 | hash >> 51) + word;
    }
    return (hash ^ hash >> 31) * 0x9e3779b97f4a7c15ULL;
}

static const run *intern_run(mir_packer *packer, const char *start, size_t bytes, uint64_t hash)
{
    for (;; hash++) {
        mir_map_value *slot = mir_map_at(packer->arena, &packer->runs, hash);
        run *known = slot->pointer;
        if (!known) {
            known = slot->pointer = mir_allocate_raw(packer->arena, 1, sizeof(run) + bytes);
            known->bytes = bytes;
            memcpy(known->words, start, bytes);
            return known;
        }
        if (known->bytes == bytes && memcmp(known->words, start, bytes) == 0)
            return known;
    }
}

/* A run's place in a list, which has eight bytes on every host. */
typedef union link {
    uint64_t bits;
    const run *run;
} link;

static uint32_t cut_into_runs(mir_packer *packer, const char *items, uint32_t count, size_t size,
                              link *links)
{
    uint32_t run_count = 0;
    uint32_t length = 0;
    uint64_t hash = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t own = hash_item(items + i * size, size);
        hash = (hash << 7 | hash >> 57) + own;
        length++;
        if ((length >= SHORTEST_RUN && own < UINT64_MAX / USUAL_RUN) || length == LONGEST_RUN ||
            i + 1 == count) {
            links[run_count].bits = 0;
            links[run_count++].run =
                intern_run(packer, items + (i + 1 - length) * size, length * size, hash);
            hash = length = 0;
        }
    }
    return run_count;
}

mir_packed mir_pack(mir_packer *packer, const void *items, uint32_t count, size_t size)
{
    mir_packed packed = {.count = count};
    for (; count > (packed.levels ? USUAL_RUN : MOST_UNPACKED); packed.levels++) {
        link *links = mir_borrow_room(packer, count / SHORTEST_RUN + 1, sizeof(link));
        count = cut_into_runs(packer, items, count, size, links);
        items = links;
        size = sizeof(link);
    }
    packed.top = mir_copy(packer->arena, items, count, size);
    packed.top_count = (uint16_t)count;
    return packed;
}

static char *expand(const link *links, size_t count, unsigned levels, char *end)
{
    for (size_t i = 0; i < count; i++) {
        const run *each = links[i].run;
        if (levels > 1) {
            end = expand((const link *)each->words, each->bytes / sizeof(link), levels - 1, end);
        } else {
            memcpy(end, each->words, each->bytes);
            end += each->bytes;
        }
    }
    return end;
}

void *mir_unpack(mir_packer *packer, mir_packed packed, size_t size)
{
    if (packed.levels == 0)
        return (void *)packed.top;
    char *items = mir_borrow_room(packer, packed.count, size);
    expand(packed.top, packed.top_count, packed.levels, items);
    return items;
}
