/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One fault is one warning, against the pass that made it, over a run of captures. */
#include <stdio.h>

#include "core/text/parse.h"
#include "core/verify/verify.h"
#include "targets/targets.h"
#include "testsuite/lib/unit.h"

typedef struct story {
    mir_pool pool;
    mir_arena scratch;
    mir_reader reader;
    mir_history history;
    mir_subject *before;
    mir_outcome outcome;
} story;

static story tale;

static void begin(void)
{
    mir_arena_free(&tale.pool.arena);
    mir_arena_free(&tale.scratch);
    tale = (story){0};
    tale.reader = (mir_reader){.pool = &tale.pool, .targets = mir_targets, .shares = true};
}

/* Verifies the next capture, and tells whether its findings are exactly `expected`. */
static bool finds(const char *expected, const char *properties, const char *body)
{
    char text[1024];
    int length =
        snprintf(text, sizeof text, "mir 1\nlocation \"a.c\":1:1\nproperties %s\nbb0:\n%s\nend\n",
                 properties, body);
    mir_source source;
    if (!mir_parse(&tale.reader, text, (size_t)length, &source))
        return false;
    mir_subject *now = MIR_NEW(&tale.pool.arena, mir_subject, 1);
    *now = (mir_subject){.function = source.function, .arena = &tale.pool.arena};
    mir_options options = mir_default_options();
    mir_switch_checks(&options, "value", strlen("value"), false);
    mir_request request = {.options = &options,
                           .pool = &tale.pool,
                           .now = now,
                           .before = tale.before,
                           .history = &tale.history,
                           .scratch = &tale.scratch};
    mir_verify(&request, &tale.outcome);
    tale.before = now;

    char found[256] = "";
    for (unsigned i = 0; i < tale.outcome.findings.list.count; i++)
        (void)snprintf(found + strlen(found), sizeof found - strlen(found), "%s%s", i ? " " : "",
                       mir_check_name(tale.outcome.findings.list.items[i].check));
    return strcmp(found, expected) == 0;
}

#define TIED "no-vregs tied-ops-rewritten"

static void test_a_fault_is_not_repeated_when_moved_copied_or_changed(void)
{
    begin();
    CHECK(finds("", TIED, "1: $r0 = inc $r0(tied) [at 2:1]\n9: return"));
    CHECK(finds("tied-operand", TIED, "1: $r0 = inc $r1(tied) [at 2:1]\n9: return"));
    CHECK(finds("", TIED, "2: nop\n1: $r0 = inc $r1(tied) [at 2:1]\n9: return"));
    CHECK(finds("", TIED,
                "3: $r0 = inc $r1(tied) [at 2:1]\n4: $r0 = inc $r2(tied) [at 2:1]\n9: return"));
    CHECK(finds("", TIED, "3: $r0(early-clobber) = inc $r0 [at 2:1]\n9: return"));
}

static void test_a_second_fault_is_reported(void)
{
    begin();
    CHECK(finds("tied-operand", TIED, "1: $r0 = inc $r1(tied) [at 2:1]\n9: return"));
    CHECK(finds("tied-operand", TIED,
                "1: $r0 = inc $r1(tied) [at 2:1]\n2: $r0 = inc $r2(tied) [at 3:1]\n9: return"));
}

static void test_an_unchanged_insn_is_judged_again_under_new_properties(void)
{
    const char *body = "1: $r0 = inc $r1(tied)\n9: return";
    begin();
    CHECK(finds("", "no-phis", body));
    CHECK(finds("tied-operand", TIED, body));
}

static void test_unchanged_code_meets_a_check_that_starts_to_apply(void)
{
    const char *body = "1: $r0 = add $r1(kill), 1\n2: $r0 = add $r0, $r1\n9: return";
    begin();
    CHECK(finds("", "no-vregs", body));
    CHECK(finds("kill-flag", "no-vregs tracks-kills", body));
}

static void test_a_change_of_flags_alone_is_judged(void)
{
    const char *properties = "no-vregs tracks-kills";
    begin();
    CHECK(finds("", properties, "1: (set $r0:SI $r1:SI)\n2: (set $r2:SI $r1:SI)\n9: return"));
    CHECK(finds("kill-flag", properties,
                "1: (set $r0:SI $r1:SI) [kill $r1]\n2: (set $r2:SI $r1:SI)\n9: return"));
}

static void test_one_pseudo_is_one_fault_and_the_rest_is_skipped(void)
{
    const char *body = "1: %1 = copy $r1\n2: $r0 = add %1, $r7\n9: return";
    begin();
    CHECK(finds("no-pseudo", "no-vregs", body) && tale.outcome.skipped);
    CHECK(finds("", "no-vregs", body) && tale.outcome.skipped);
}

static void test_a_broken_graph_is_reported_once_however_it_shows(void)
{
    begin();
    CHECK(finds("jump-mid-block", TIED, "9: return\n1: $r0 = copy 1"));
    CHECK(finds("", TIED " frame-laid-out", "2: $r0 = copy 1"));
}

static void test_consequences_are_dropped(void)
{
    begin();
    CHECK(finds("tied-operand", TIED " tracks-kills",
                "1: $r0 = inc $r1(tied,kill)\n2: $r0 = add $r0, $r1\n9: return"));
}

static void test_verification_resumes_once_the_opt_out_is_cleared(void)
{
    const char *body = "1: $r0 = inc $r1(tied)\n9: return";
    begin();
    CHECK(finds("", TIED " fails-verification", body) && tale.outcome.skipped);
    CHECK(finds("tied-operand", TIED, body) && !tale.outcome.skipped);
}

static void test_lack_of_memory_is_a_skip(void)
{
    begin();
    tale.scratch.limit = 1;
    CHECK(finds("", TIED, "9: return") && tale.outcome.skipped);
    CHECK(!tale.scratch.escape);
}

int main(void)
{
    RUN(test_a_fault_is_not_repeated_when_moved_copied_or_changed);
    RUN(test_a_second_fault_is_reported);
    RUN(test_an_unchanged_insn_is_judged_again_under_new_properties);
    RUN(test_unchanged_code_meets_a_check_that_starts_to_apply);
    RUN(test_a_change_of_flags_alone_is_judged);
    RUN(test_one_pseudo_is_one_fault_and_the_rest_is_skipped);
    RUN(test_a_broken_graph_is_reported_once_however_it_shows);
    RUN(test_consequences_are_dropped);
    RUN(test_verification_resumes_once_the_opt_out_is_cleared);
    RUN(test_lack_of_memory_is_a_skip);
    begin();
    return unit_status();
}
