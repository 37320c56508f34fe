/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which insns may read an undefined value after allocation, through no fault of the allocator. */
#include <stdio.h>

#include "core/checks/source_undefined.h"
#include "core/text/parse.h"
#include "targets/targets.h"
#include "testsuite/lib/unit.h"

enum { STEP_UID = 5 };

/* Whether the step of the counter %1 is excused, in a loop where `readers` come before it. */
static bool excuses_step(const char *readers)
{
    char text[1024];
    int length = snprintf(text, sizeof text,
                          "mir 1\n"
                          "bb0:\n"
                          "1: (set %%1:SI $r0:SI)\n"
                          "bb1: L1\n"
                          "%s\n"
                          "%d: (set %%1:SI (plus:SI %%1:SI 4))\n"
                          "6: jump_insn (set (pc) L1)\n"
                          "end\n",
                          readers, STEP_UID);
    mir_pool pool = {0};
    mir_reader reader = {.pool = &pool, .targets = mir_targets};
    mir_source source;
    bool parsed = mir_parse(&reader, text, (size_t)length, &source);
    CHECK(parsed);
    mir_source_facts facts = {0};
    if (parsed)
        facts = mir_source_facts_of(
            &pool, &(mir_subject){.function = source.function, .arena = &pool.arena});
    bool excused = false;
    for (unsigned i = 0; i < facts.readers.count; i++)
        excused |= facts.readers.items[i] == STEP_UID;
    mir_arena_free(&pool.arena);
    return excused;
}

static void test_a_counter_that_only_dead_insns_read_may_lose_its_first_value(void)
{
    CHECK(excuses_step("2: (set %2:SI %1:SI)"));
    CHECK(excuses_step("2: (set %2:SI %1:SI)\n3: (set %3:SI (neg:SI %2:SI))"));
}

static void test_a_counter_that_matters_has_no_excuse(void)
{
    CHECK(!excuses_step("2: (set %2:SI %1:SI)\n3: (set (mem:SI %2:SI) 0)"));
    CHECK(!excuses_step("2: (set %2:SI (mem:SI %1:SI volatile))"));
    CHECK(!excuses_step("2: (set $r1:SI %1:SI)"));
}

int main(void)
{
    RUN(test_a_counter_that_only_dead_insns_read_may_lose_its_first_value);
    RUN(test_a_counter_that_matters_has_no_excuse);
    return unit_status();
}
