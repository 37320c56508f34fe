/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Packed arrays and sets of virtual registers hold what they are given, in little room. */
#include "core/analysis/virtual_sets.h"
#include "core/support/packed.h"
#include "testsuite/lib/unit.h"

enum { LONGEST = 3000, REGISTERS = 5000, SETS = 8 };

static jmp_buf escape;

static void packed_arrays_come_back_whole_and_share_their_items(void)
{
    static uint64_t items[LONGEST];
    static mir_packed versions[LONGEST];
    mir_arena arena = {.escape = &escape};
    mir_packer packer = {.arena = &arena};
    for (uint32_t i = 0; i < LONGEST; i++)
        items[i] = i % 500 < 100 ? 0 : mir_mix(i, 1);
    for (uint32_t count = 0; count < LONGEST; count++) {
        mir_clear_room(&packer);
        versions[count] = mir_pack(&packer, items + LONGEST - count, count, sizeof *items);
    }
    bool whole = true;
    for (uint32_t count = 0; count < LONGEST; count++) {
        mir_clear_room(&packer);
        whole &= mir_same_items(mir_unpack(&packer, versions[count], sizeof *items),
                                items + LONGEST - count, count, sizeof *items);
    }
    CHECK(whole);
    CHECK(arena.held < sizeof items * LONGEST / 2 / 8);
    mir_arena_free(&arena);
}

static bool lists_excess(const mir_virtual_set *set, const mir_lanes *row,
                         const mir_virtual_set *other, const mir_lanes *other_row)
{
    mir_set_cursor cursor = {.set = set, .except = other};
    for (uint32_t reg = 0; reg < REGISTERS; reg++) {
        if (mir_lanes_in_set(set, reg) != row[reg])
            return false;
        if ((row[reg] & ~other_row[reg]) &&
            !(mir_next_in_set(&cursor) && cursor.reg == reg && cursor.lanes == row[reg]))
            return false;
    }
    return !mir_next_in_set(&cursor);
}

static void sets_agree_with_plain_rows(void)
{
    static mir_lanes rows[SETS][REGISTERS];
    static mir_lanes built[REGISTERS];
    mir_virtual_set sets[SETS] = {{0}};
    mir_arena arena = {.escape = &escape};
    mir_set_builder builder = mir_new_set_builder(&arena, REGISTERS);
    bool agree = true;
    for (uint64_t round = 0; agree && round < 500; round++) {
        uint64_t a = mir_mix(round, 1) % SETS;
        uint64_t b = mir_mix(round, 2) % SETS;
        uint64_t result = mir_mix(round, 3) % SETS;
        mir_unite_set(&builder, &sets[a]);
        mir_unite_set(&builder, &sets[b]);
        for (uint32_t reg = 0; reg < REGISTERS; reg++)
            built[reg] = rows[a][reg] | rows[b][reg];
        for (uint64_t change = 0; change < round % 5; change++) {
            uint64_t random = mir_mix(round, change + 4);
            uint32_t reg = random % 40 * 113;
            mir_lanes added = random >> 20 & 1 ? 0 : (mir_lanes)(random >> 32);
            mir_change_lanes(&builder, reg, MIR_ALL_LANES, added);
            built[reg] = added;
        }
        bool changes = memcmp(rows[result], built, sizeof built) != 0;
        memcpy(rows[result], built, sizeof built);
        agree = mir_finish_set(&arena, &builder, &sets[result]) == changes &&
                lists_excess(&sets[result], rows[result], &sets[a], rows[a]) &&
                lists_excess(&sets[b], rows[b], &sets[result], rows[result]);
    }
    CHECK(agree);
    mir_arena_free(&arena);
}

int main(void)
{
    RUN(packed_arrays_come_back_whole_and_share_their_items);
    RUN(sets_agree_with_plain_rows);
    return unit_status();
}
