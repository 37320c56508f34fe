/* SPDX-License-Identifier: GPL-3.0-or-later */
/* On seeded random functions: dominators against their definition, and the liveness of a single
   register against that of the whole function. */
#include <stdarg.h>
#include <stdio.h>

#include "core/analysis/dominators.h"
#include "core/analysis/kills.h"
#include "core/analysis/single_def.h"
#include "core/text/parse.h"
#include "targets/targets.h"
#include "testsuite/lib/unit.h"

enum { SEEDS = 600, MOST_BLOCKS = 12, DEFS_IN_BLOCK = 3, SCRIBBLED = 99 };

/* Block b defines registers b * DEFS_IN_BLOCK and up, the first by a phi if it can. */
typedef struct sample {
    uint64_t state;
    uint32_t block_count;
    uint32_t targets[MOST_BLOCKS]; /* Of each block's branch, or MIR_NONE. */
    bool falls[MOST_BLOCKS];
    char text[1 << 14];
    size_t length;
    mir_pool pool;
    mir_subject subject;
} sample;

static uint32_t below(sample *random, uint32_t limit)
{
    random->state = mir_mix(random->state, 1);
    return (uint32_t)(random->state >> 33) % limit;
}

__attribute__((format(printf, 2, 3))) static void emit(sample *random, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    random->length += (size_t)vsnprintf(random->text + random->length,
                                        sizeof random->text - random->length, format, arguments);
    va_end(arguments);
}

static bool reaches_avoiding(const sample *random, uint32_t goal, uint32_t avoided)
{
    bool reached[MOST_BLOCKS + 1] = {avoided != 0};
    for (uint32_t round = 0; round < random->block_count; round++) {
        for (uint32_t b = 0; b < random->block_count; b++) {
            if (reached[b] && random->falls[b] && b + 1 != avoided)
                reached[b + 1] = true;
            if (reached[b] && random->targets[b] != MIR_NONE && random->targets[b] != avoided)
                reached[random->targets[b]] = true;
        }
    }
    return reached[goal];
}

/* A value that is defined on every path to the point after `defined` definitions of a block. */
static void emit_value(sample *random, uint32_t block, uint32_t defined)
{
    for (unsigned tries = 0; tries < 6; tries++) {
        uint32_t home = below(random, 3) ? below(random, random->block_count) : block;
        uint32_t nth = below(random, DEFS_IN_BLOCK);
        if (home == block ? nth < defined : !reaches_avoiding(random, block, home)) {
            emit(random, "%%%u", home * DEFS_IN_BLOCK + nth);
            return;
        }
    }
    emit(random, "$r0");
}

static void emit_phi(sample *random, uint32_t block)
{
    const char *separator = "";
    emit(random, "%%%u = phi ", block * DEFS_IN_BLOCK);
    for (uint32_t from = 0; from < random->block_count; from++) {
        unsigned edges =
            (random->targets[from] == block) + (random->falls[from] && from + 1 == block);
        for (; edges > 0; edges--, separator = ", ") {
            emit(random, "%s", separator);
            emit_value(random, from, DEFS_IN_BLOCK);
            emit(random, ", bb%u", from);
        }
    }
    emit(random, "\n");
}

static void emit_block(sample *random, uint32_t block)
{
    uint32_t defined = 0;
    emit(random, "bb%u:\n", block);
    if (block && reaches_avoiding(random, block, MIR_NONE)) {
        emit_phi(random, block);
        defined++;
    }
    for (; defined < DEFS_IN_BLOCK; defined++) {
        emit(random, "%%%u = add ", block * DEFS_IN_BLOCK + defined);
        emit_value(random, block, defined);
        emit(random, ", ");
        emit_value(random, block, defined);
        /* A register with many definitions takes the function out of SSA form. */
        static const char *const extras[] = {"\n|| %99 = add %99, ", "\nstore %99, ", "\nuse "};
        uint32_t extra = below(random, 6);
        emit(random, "%s", extra < 3 ? extras[extra] : "\ndebug_insn debug (use ");
        emit_value(random, block, defined + (extra > 0));
        emit(random, "%s\n", extra < 3 ? "" : ")");
    }
    if (random->targets[block] != MIR_NONE)
        emit(random, "%s bb%u\n", random->falls[block] ? "branch $r1," : "jump",
             random->targets[block]);
    else if (!random->falls[block])
        emit(random, "return\n");
}

static bool generate(sample *random, unsigned seed)
{
    random->state = seed;
    random->length = 0;
    random->block_count = 2 + below(random, MOST_BLOCKS - 1);
    for (uint32_t b = 0; b < random->block_count; b++) {
        random->targets[b] =
            below(random, 4) ? 1 + below(random, random->block_count - 1) : MIR_NONE;
        random->falls[b] = b + 1 < random->block_count && below(random, 6);
    }
    emit(random, "mir 1\nproperties packetized\n");
    for (uint32_t b = 0; b < random->block_count; b++)
        emit_block(random, b);
    emit(random, "end\n");

    mir_pool_reset(&random->pool);
    mir_reader reader = {.pool = &random->pool, .targets = mir_targets};
    mir_source source;
    if (!CHECK(mir_parse(&reader, random->text, random->length, &source))) {
        printf("%s\n%s", source.error, random->text);
        return false;
    }
    random->subject = (mir_subject){.function = source.function, .arena = &random->pool.arena};
    return true;
}

static void for_each_sample(bool (*holds)(sample *))
{
    static sample random;
    for (unsigned seed = 1; seed <= SEEDS && generate(&random, seed); seed++) {
        if (!CHECK(holds(&random))) {
            printf("seed %u:\n%s", seed, random.text);
            break;
        }
    }
    mir_arena_free(&random.pool.arena);
    random.pool = (mir_pool){0};
}

static bool dominators_are_right(sample *random)
{
    const mir_dominators *tree = mir_dominators_of(&random->subject);
    for (uint32_t upper = 0; upper < random->block_count; upper++)
        for (uint32_t lower = 0; lower < random->block_count; lower++)
            if (mir_dominates(tree, upper, lower) == reaches_avoiding(random, lower, upper))
                return false;
    return true;
}

static bool same_alive_through(sample *random, uint32_t reg, mir_single_liveness single)
{
    const mir_liveness *liveness = mir_liveness_of(&random->subject);
    uint32_t expected = 0;
    for (uint32_t b = 0; b < random->block_count; b++) {
        const mir_block *block = &random->subject.function->blocks[b];
        bool live_out = false;
        for (uint32_t s = 0; s < block->successor_count; s++)
            live_out |= block->successors[s].block != MIR_EXIT &&
                        mir_live_in(liveness, block->successors[s].block, reg);
        for (const mir_phi_use *use = liveness->phi_uses ? liveness->phi_uses[b] : NULL; use;
             use = use->next)
            live_out |= use->ref->reg == reg;
        if (live_out && mir_live_in(liveness, b, reg))
            expected |= 1U << b;
    }
    for (uint32_t i = 0; i < single.count; i++)
        expected ^= 1U << single.alive_through[i];
    return expected == 0;
}

/* Inverts every flag of the registers that have one definition. */
static void spoil_flags(const mir_function *function)
{
    for (uint32_t b = 0; b < function->block_count; b++) {
        for (uint32_t i = 0; i < function->blocks[b].item_count; i++) {
            mir_item *item = (mir_item *)&function->blocks[b].items[i];
            for (uint32_t r = 0; r < item->insn->ref_count; r++)
                if (item->insn->refs[r].reg - function->machine->register_count < SCRIBBLED)
                    item->last ^= 1U << r;
        }
    }
}

static bool single_equals_whole(sample *random)
{
    const mir_function *function = random->subject.function;
    mir_arena *arena = &random->pool.arena;
    mir_recompute_flags(&random->subject);
    mir_block *expected = MIR_COPY(arena, mir_block, function->blocks, function->block_count);
    mir_recompute_flags(&random->subject);
    spoil_flags(function);

    mir_use_index *index = mir_index_uses(arena, function);
    for (uint32_t n = 0; n < random->block_count * DEFS_IN_BLOCK; n++) {
        uint32_t reg = function->machine->register_count + n;
        if (!same_alive_through(random, reg, mir_recompute_single_def(index, reg)))
            return false;
    }
    for (uint32_t b = 0; b < function->block_count; b++)
        for (uint32_t i = 0; i < expected[b].item_count; i++)
            if (function->blocks[b].items[i].last != expected[b].items[i].last)
                return false;
    return true;
}

static void test_dominators_match_their_definition(void)
{
    for_each_sample(dominators_are_right);
}

static void test_one_register_matches_the_whole_function(void)
{
    for_each_sample(single_equals_whole);
}

int main(void)
{
    RUN(test_dominators_match_their_definition);
    RUN(test_one_register_matches_the_whole_function);
    return unit_status();
}
