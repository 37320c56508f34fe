/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What an arena holds, as tables grow and marks are released. */
#include "core/support/map.h"
#include "testsuite/lib/unit.h"

static jmp_buf escape;

static void a_growing_map_keeps_only_its_last_large_table(void)
{
    mir_arena arena = {.escape = &escape};
    mir_map map = {0};
    for (uint64_t key = 0; key < 100000; key++)
        mir_map_at(&arena, &map, key)->number = key + 1;
    bool has_all = true;
    for (uint64_t key = 0; key < 100000; key++)
        has_all &= mir_map_get(&map, key).number == key + 1;
    CHECK(has_all);
    CHECK(arena.held < map.capacity * sizeof *map.entries / 8 * 9);
    mir_arena_free(&arena);
    CHECK(arena.held == 0);
}

static void a_mark_outlives_a_discarded_table(void)
{
    size_t size = 4 * (size_t)MIR_LARGE_SIZE;
    mir_arena arena = {.escape = &escape};
    char *kept = MIR_NEW(&arena, char, size);
    char *discarded = MIR_NEW(&arena, char, size);
    mir_arena_mark mark = mir_arena_here(&arena);
    MIR_NEW(&arena, char, size)[0] = 1;
    mir_discard(&arena, discarded, size);
    CHECK(arena.held == 2 * size);
    mir_arena_release(&arena, mark);
    CHECK(arena.held == size);
    CHECK(kept[size - 1] == 0);
    mir_arena_free(&arena);
}

static void a_large_allocation_obeys_the_limit(void)
{
    static mir_arena arena = {.escape = &escape, .limit = 4 * (size_t)MIR_LARGE_SIZE};
    volatile bool escaped = true;
    if (setjmp(escape) == 0)
        escaped = !MIR_NEW(&arena, char, arena.limit + 1);
    CHECK(escaped);
    CHECK(arena.held == 0);
}

int main(void)
{
    RUN(a_growing_map_keeps_only_its_last_large_table);
    RUN(a_mark_outlives_a_discarded_table);
    RUN(a_large_allocation_obeys_the_limit);
    return unit_status();
}
