/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The interpreter judges other code, so it is itself held to known answers. */
#include <stdio.h>

#include "core/text/parse.h"
#include "targets/targets.h"
#include "testsuite/interpreter/refinement.h"
#include "testsuite/lib/unit.h"

enum { SEEDS = 200, MOST_STEPS = 1000 };

static mir_pool pool;

/* `body` is the blocks of a function on the generic machine, less the first label and the return.
 */
static const mir_function *function_of(mir_reader *reader, const char *body)
{
    const char *text = mir_format(&pool.arena,
                                  "mir 2\nproperties no-phis no-vregs frame-laid-out\n"
                                  "abi red-zone=16\nbb0:\n%s\n(return)\nend\n",
                                  body);
    mir_source source;
    if (!mir_parse(reader, text, strlen(text), &source))
        printf("%sline %u: %s\n", text, source.error_position.line, source.error);
    return source.function;
}

/* The strongest outcome over many inputs. */
static trial_kind outcome(const char *old_body, const char *new_body)
{
    mir_pool_reset(&pool);
    mir_reader reader = {.pool = &pool, .targets = mir_targets, .shares = true};
    const mir_function *old = function_of(&reader, old_body);
    const mir_function *new = function_of(&reader, new_body);
    trial_kind strongest = TRIAL_DECLINED;
    for (uint64_t seed = 0; CHECK(old && new) && seed < SEEDS && strongest != TRIAL_DIFFERS;
         seed++) {
        const inputs *given = choose_inputs(&pool.arena, old, new, seed, NULL);
        run_options options = {.most_steps = MOST_STEPS};
        trial_kind kind = try_both(&pool.arena, old, new, given, options).kind;
        strongest = kind > strongest ? kind : strongest;
    }
    return strongest;
}

static bool computes(const char *expr, const char *number)
{
    char old[64];
    char new[256];
    snprintf(old, sizeof old, "(set $r0 %s)", number);
    snprintf(new, sizeof new, "(set $r0 %s)", expr);
    return outcome(old, new) == TRIAL_AGREES;
}

static void test_integers(void)
{
    CHECK(computes("(div:DI -7 2)", "-3") && !computes("(div:DI -7 2)", "-4"));
    CHECK(computes("(mod:DI -7 2)", "-1"));
    CHECK(computes("(umul_highpart:DI -1 16)", "15"));
    CHECK(computes("(smul_highpart:DI -1 16)", "-1"));
    CHECK(computes("(sign_extend:DI (rotate:QI 0x41 1))", "-126"));
    CHECK(computes("(zero_extend:DI (ashiftrt:HI -256 4))", "0xfff0"));
    CHECK(computes("(plus:DI (clz:DI 5) (ctz:DI 48))", "65"));
    CHECK(computes("(sign_extract:DI 0xb0 4 4)", "-5"));
    CHECK(computes("(minus:DI (ltu:DI -1 1) (lt:DI -1 1))", "-1"));
    CHECK(computes("(vec_select:DI (vec_merge:V2DI (const_vector:V2DI 1 2) "
                   "(vec_duplicate:V2DI 3) 1) (parallel 1))",
                   "3"));
}

static void test_floats(void)
{
    CHECK(computes("(fix:DI (mult:DF (float:DF -7) (const_bits:DF 0x3fe0000000000000)))", "-3"));
    CHECK(computes("(fix:DI (float_truncate:SF (float:DF 16777217)))", "16777216"));
    const char *less = "(set $cc:CCFP (compare:CCFP $r1:DF $r2:DF))\n(set $r0 (lt:DI $cc:CCFP 0))";
    CHECK(outcome(less, "(set $r0 (xor:DI (unge:DI $r1:DF $r2:DF) 1))") == TRIAL_AGREES);
    CHECK(outcome(less, "(set $r0 (xor:DI (ge:DI $r1:DF $r2:DF) 1))") == TRIAL_DIFFERS);
}

static void test_undefined_bits(void)
{
    CHECK(outcome("(set $r0:QI $r1:QI)", "(set $r0 $r1)") == TRIAL_AGREES);
    CHECK(outcome("(set $r0 $r1)", "(set $r0:QI $r1:QI)") == TRIAL_DIFFERS);
    CHECK(outcome("(set $r0 0)", "(set $r0 (and:DI $r4 0))") == TRIAL_AGREES);
    CHECK(outcome("(set $r0 0)", "(set $r0 (minus:DI $r4 $r4))") == TRIAL_MAY_DIFFER);
    CHECK(outcome("(set $r0 (udiv:DI $r0 0))", "(set $r0 1)") == TRIAL_VOID);
}

static void test_memory(void)
{
    CHECK(outcome("store 1, $r0\n$r0 = load $r0", "store 1, $r0\n$r0 = copy 1") == TRIAL_AGREES);
    CHECK(outcome("store 1, $r0\n$r0 = load $r1", "$r1 = load $r1\nstore 1, $r0\n$r0 = copy $r1") ==
          TRIAL_DIFFERS);
    CHECK(outcome("$r1 = load $r0", "$r1 = load $r0\nstore $r1, $r0") == TRIAL_DIFFERS);
    CHECK(outcome("nop", "$r1 = load $r0") == TRIAL_DIFFERS);
    CHECK(outcome("nop", "store $r0, (plus:DI $sp -16)\n$r0 = load (plus:DI $sp -16)") ==
          TRIAL_AGREES);
    CHECK(outcome("nop", "store $r0, (plus:DI $sp -24)\n$r0 = load (plus:DI $sp -24)") ==
          TRIAL_DIFFERS);
}

static void test_events(void)
{
    CHECK(outcome("call @g\n$r0 = load @x", "call @g\n$r1 = load @x\n$r0 = copy $r1") ==
          TRIAL_AGREES);
    CHECK(outcome("store 1, @x\ncall @g\n$r0 = load @x", "store 1, @x\ncall @g\n$r0 = copy 1") ==
          TRIAL_DIFFERS);
    CHECK(outcome("call @g\n$r0 = copy 1", "$r0 = copy 1\ncall @g") == TRIAL_DIFFERS);
    CHECK(outcome("(set $r1 (mem:DI $r0 volatile))", "(set $r1 (mem:DI $r0))") == TRIAL_DIFFERS);
    CHECK(outcome("nop", "$r8 = copy 0") == TRIAL_DIFFERS);
    CHECK(outcome("nop", "bb1:\njump bb1\nbb2:") == TRIAL_DIFFERS);
    CHECK(outcome("(asm_volatile cli)", "(asm_volatile sti)") == TRIAL_DECLINED);
}

static void test_delay_slots(void)
{
    const char *plain = "branch $r1, bb2\nbb1:\nreturn\nbb2:\n$r0 = copy 1";
    CHECK(outcome(plain, "branch $r1, bb2 [issue]\nthen $r0 = copy 1 [if-taken]\nthen transfer\n"
                         "bb1:\nreturn\nbb2:") == TRIAL_AGREES);
    CHECK(outcome(plain, "branch $r1, bb2 [issue]\nthen $r0 = copy 1\nthen transfer\n"
                         "bb1:\nreturn\nbb2:") == TRIAL_DIFFERS);
}

int main(void)
{
    RUN(test_integers);
    RUN(test_floats);
    RUN(test_undefined_bits);
    RUN(test_memory);
    RUN(test_events);
    RUN(test_delay_slots);
    mir_arena_free(&pool.arena);
    return unit_status();
}
