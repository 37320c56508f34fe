/* SPDX-License-Identifier: GPL-3.0-or-later */
/* After each reference pass a function must verify clean, print back, and compute what it did. */
#include <stdio.h>
#include <stdlib.h>

#include "core/analysis/kills.h"
#include "core/ir/legal_table.h"
#include "core/passes/passes.h"
#include "core/text/parse.h"
#include "core/text/print.h"
#include "core/verify/verify.h"
#include "targets/targets.h"
#include "testsuite/interpreter/refinement.h"
#include "testsuite/lib/unit.h"
#include "testsuite/mirverify.unit/support/random_function.h"

enum { INPUTS = 6, MOST_STEPS = 1000000 };
/* Sets of passes, by their place in mir_passes. */
enum { SSA = 1, LEGALIZE = 2, PHI_ELIM = 4, TWO_ADDRESS = 8, ALL_PASSES = 15 };

static mir_pool pool;
static mir_arena *const arena = &pool.arena;

static const char *printed(const mir_function *function)
{
    mir_text text = {.arena = arena};
    mir_print_function(&text, function);
    return text.bytes;
}

static mir_function *parsed(const char *text)
{
    mir_source source;
    if (!mir_parse(&(mir_reader){.pool = &pool, .targets = mir_targets}, text, strlen(text),
                   &source))
        printf("line %u: %s\n", source.error_position.line, source.error);
    return source.function;
}

static const char *verdict(const mir_function *before, const mir_function *now)
{
    mir_options options = mir_default_options();
    mir_switch_checks(&options, "all", strlen("all"), true);
    mir_arena scratch = {0};
    mir_outcome outcome;
    mir_verify(&(mir_request){.options = &options,
                              .pool = &pool,
                              .now = &(mir_subject){.function = now, .arena = arena},
                              .before = &(mir_subject){.function = before, .arena = arena},
                              .scratch = &scratch},
               &outcome);
    const char *problem = outcome.findings.list.count
                              ? mir_format(arena, "%s", outcome.findings.list.items[0].message)
                              : outcome.skipped;
    mir_arena_free(&scratch);
    return problem;
}

/* In SSA form no flag of a virtual register may be missing either. */
static bool flags_are_complete(const mir_function *function)
{
    mir_function fresh = *function;
    fresh.blocks = MIR_COPY(arena, mir_block, function->blocks, function->block_count);
    mir_subject subject = {.function = &fresh, .arena = arena};
    mir_recompute_flags(&subject);
    const mir_order *order = mir_order_of(&subject);
    for (const uint32_t *b = order->blocks; b < order->blocks + order->count; b++) {
        for (uint32_t i = 0; i < fresh.blocks[*b].item_count; i++) {
            const mir_item *item = &function->blocks[*b].items[i];
            uint32_t wrong = item->last ^ fresh.blocks[*b].items[i].last;
            for (; wrong; wrong &= wrong - 1)
                if (mir_is_virtual(item->insn->refs[__builtin_ctz(wrong)].expr))
                    return false;
        }
    }
    return true;
}

static const char *stage_problem(const mir_function *before, const mir_function *now)
{
    for (uint64_t input = 0; input < INPUTS; input++) {
        run_options options = {.most_steps = MOST_STEPS, .strict = true, .division_wraps = true};
        const inputs *given = choose_inputs(arena, before, now, input * POINTER_SHARES, NULL);
        trial outcome = try_both(arena, before, now, given, options);
        if (outcome.kind != TRIAL_AGREES)
            return outcome.cause;
    }
    const char *text = printed(now);
    const mir_function *again = parsed(text);
    if (!again || strcmp(printed(again), text) != 0)
        return "does not print back";
    if ((now->properties & MIR_SSA) && !flags_are_complete(now))
        return "has flags that are not those of the whole-function analysis";
    return verdict(before, now);
}

/* Returns the last stage, or null after showing what went wrong. */
static const mir_function *lowered(const mir_function *function, unsigned passes)
{
    for (unsigned i = 0; function && mir_passes[i].name; i++) {
        if (!(passes >> i & 1))
            continue;
        mir_pass_result result = mir_run_pass(&mir_passes[i], &pool, function, MIR_LOCATIONS_OFF);
        const char *problem =
            result.failure ? result.failure : stage_problem(function, result.function);
        if (problem) {
            printf("%s\n%s\npass '%s': %s %s\n", printed(function),
                   result.failure ? "" : printed(result.function), mir_passes[i].name, problem,
                   result.insn ? mir_show_insn(arena, function->machine, result.insn) : "");
            return NULL;
        }
        function = result.function;
    }
    return function;
}

/* MIRVERIFY_SEEDS multiplies the number of functions, for a longer run. */
static void try_random(const char *header, const mir_legal_table *table, unsigned passes,
                       unsigned count)
{
    const char *factor = getenv("MIRVERIFY_SEEDS");
    count *= factor ? (unsigned)strtoul(factor, NULL, 10) : 1;
    for (unsigned seed = 0; seed < count; seed++) {
        mir_pool_reset(&pool);
        uint64_t state = mir_mix(mir_hash_text(header, strlen(header)) + passes, seed);
        mir_function *function =
            parsed(random_function(arena, state, header, !(passes & LEGALIZE)));
        if (!CHECK(function))
            return;
        mir_target target = *function->target;
        target.legal = table ? table : target.legal;
        function->target = &target;
        if (!CHECK(lowered(function, passes))) {
            printf("seed %u\n", seed);
            return;
        }
    }
}

static void test_random_functions_on_a_32_bit_target(void)
{
    try_random("target risc32", NULL, ALL_PASSES, 150);
}

static void test_big_endian_and_a_true_of_minus_one(void)
{
    try_random("target risc32\nmachine big-endian registers-big-endian true=-1", NULL, ALL_PASSES,
               30);
}

static void test_a_table_with_several_widths(void)
{
    mir_legal_table table = {{0}};
    for (int operation = 0; operation < MIR_OP_OTHER; operation++)
        table.widths[operation] = operation % 2 ? MIR_WIDTH_32 : MIR_WIDTH_8 | MIR_WIDTH_32;
    for (int operation = MIR_OP_ZEXT; operation <= MIR_OP_SPLIT; operation++)
        table.widths[operation] = MIR_WIDTH_8 | MIR_WIDTH_16 | MIR_WIDTH_32;
    table.widths[MIR_OP_UMULH] = table.widths[MIR_OP_SDIV] = 0;
    try_random("target spirv", &table, ALL_PASSES, 30);
}

static void test_partial_writes_and_auto_modification(void)
{
    try_random("target risc32", NULL, SSA | PHI_ELIM | TWO_ADDRESS, 60);
}

static void test_ties_without_ssa(void)
{
    try_random("target risc32", NULL, TWO_ADDRESS, 30);
}

/* Returns the number of blocks that phi elimination adds, or -1 if it goes wrong. */
static int blocks_added(const char *blocks)
{
    mir_pool_reset(&pool);
    const mir_function *before =
        parsed(mir_format(arena,
                          "mir 1\ntarget risc32\nproperties ssa\nresults $r0\nbb0:\n%%1 = copy "
                          "$r0\n%%2 = copy $r1\n%s\nreturn\nend\n",
                          blocks));
    const mir_function *after = lowered(before, PHI_ELIM);
    return before && after && !mir_has_phis(after) ? (int)(after->block_count - before->block_count)
                                                   : -1;
}

static void test_phis_that_swap(void)
{
    CHECK(blocks_added("bb1:\n%3 = phi %1, bb0, %4, bb1\n%4 = phi %2, bb0, %3, bb1\n"
                       "%5 = phi 3, bb0, %6, bb1\n%6 = sub %5, 1\nbranch %6, bb1\n"
                       "bb2:\n$r0 = sub %3, %4") == 0);
}

static void test_a_result_that_outlives_its_critical_edge(void)
{
    CHECK(blocks_added("bb1:\n%3 = phi 3, bb0, %4, bb1\n%4 = sub %3, 1\nbranch %4, bb1\n"
                       "bb2:\n$r0 = copy %3") == 0);
}

static void test_two_edges_from_one_block(void)
{
    CHECK(blocks_added(
              "%3 = lt %1, %2\nbranch %3, bb1\nbb1:\n%4 = phi %1, bb0, %2, bb0\n$r0 = copy %4") ==
          1);
}

static void test_a_jump_that_makes_the_value(void)
{
    CHECK(
        blocks_added("bb1:\n%3 = phi 5, bb0, %4, bb1\n%5 = phi %1, bb0, %6, bb1\n%6 = add %5, %3\n"
                     "(set (pc) (if_then_else (ne %3 1) bb1 (pc))) (set %4 (plus:SI %3 -1))\n"
                     "bb2:\n$r0 = copy %6") == 2);
}

static void test_the_interpreter_tells_functions_apart(void)
{
    mir_pool_reset(&pool);
    const char *format = "mir 1\ntarget risc32\nbb0:\n%%1:DI = %s $r0\n$r0:DI = lshr %%1, 8\nend\n";
    const mir_function *zero = parsed(mir_format(arena, format, "zext"));
    const mir_function *sign = parsed(mir_format(arena, format, "sext"));
    const char *problem = zero && sign ? stage_problem(zero, sign) : NULL;
    CHECK(problem && strcmp(problem, "the result") == 0);
}

int main(void)
{
    /* A pass that never ends must not take the machine's memory with it. */
    static jmp_buf escape;
    arena->escape = &escape;
    arena->limit = 256 << 20;
    if (setjmp(escape)) {
        puts("FAIL: a pass runs out of memory");
        return 1;
    }
    RUN(test_the_interpreter_tells_functions_apart);
    RUN(test_random_functions_on_a_32_bit_target);
    RUN(test_big_endian_and_a_true_of_minus_one);
    RUN(test_a_table_with_several_widths);
    RUN(test_partial_writes_and_auto_modification);
    RUN(test_ties_without_ssa);
    RUN(test_phis_that_swap);
    RUN(test_a_result_that_outlives_its_critical_edge);
    RUN(test_two_edges_from_one_block);
    RUN(test_a_jump_that_makes_the_value);
    mir_arena_free(arena);
    return unit_status();
}
