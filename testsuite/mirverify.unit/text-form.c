/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The parser on damaged text, and what it promises about two files in one pool. */
#define _POSIX_C_SOURCE 200809L
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/text/parse.h"
#include "targets/targets.h"
#include "testsuite/lib/unit.h"
#include "testsuite/mirverify.unit/support/exercise.h"

enum { LARGEST_SAMPLE = 1 << 16 };

static mir_pool pool;
static char sample[LARGEST_SAMPLE];

static const char *in_tree(const char *path)
{
    return mir_format(&pool.arena, "%s/testsuite/%s", getenv("TOP"), path);
}

static size_t load_sample(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!CHECK(file))
        return 0;
    size_t size = fread(sample, 1, sizeof sample - 1, file);
    sample[size] = '\0';
    fclose(file);
    return size;
}

static const mir_function *parsed(mir_reader *reader, const char *text)
{
    mir_source source;
    return mir_parse(reader, text, strlen(text), &source) ? source.function : NULL;
}

static void test_a_file_cut_at_any_byte_is_refused(void)
{
    size_t size = load_sample(in_tree("mirverify.text/inputs/everything.mir"));
    for (; size > 0; size--) {
        bool whole = strstr(sample, "\nend") != NULL;
        mir_pool_reset(&pool);
        if (!CHECK((parsed(&(mir_reader){.pool = &pool, .targets = mir_targets}, sample) != NULL) ==
                   whole))
            return;
        sample[size - 1] = '\0';
    }
}

static void test_any_one_byte_may_be_damaged(void)
{
    static const char junk[] = "\0\n ()[]\"\\:9-%$=,";
    size_t size = load_sample(in_tree("mirverify.text/inputs/everything.mir"));
    for (size_t at = 0; at < size; at++) {
        char sound = sample[at];
        sample[at] = junk[mir_mix(0, at) % (sizeof junk - 1)];
        if (!CHECK(!exercise(sample, size)))
            return;
        sample[at] = sound;
    }
}

static void exercise_files(const char *pattern)
{
    glob_t found;
    if (!CHECK(glob(in_tree(pattern), 0, NULL, &found) == 0))
        return;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *broken = exercise(sample, load_sample(found.gl_pathv[i]));
        if (!CHECK(!broken))
            printf("%s: %s\n", found.gl_pathv[i], broken);
    }
    globfree(&found);
}

static void test_every_test_prints_back(void)
{
    exercise_files("*/*.mir");
}

static void test_what_the_fuzzer_found(void)
{
    exercise_files("fuzz/found/*");
}

static void test_equal_insns_of_two_files_are_one(void)
{
    static const char format[] = "mir 1\nbb0:\n1: $r0 = call @f, $r1%s\n2: $r0 = add $r0, 1%s\nend";
    mir_pool_reset(&pool);
    mir_reader reader = {.pool = &pool, .targets = mir_targets, .shares = true};
    const mir_function *old = parsed(&reader, mir_format(&pool.arena, format, "", ""));
    const mir_function *new =
        parsed(&reader, mir_format(&pool.arena, format, "(kill)", " [note n]"));
    if (!CHECK(old && new))
        return;
    CHECK(old->machine == new->machine);
    CHECK(old->blocks[0].items[0].insn == new->blocks[0].items[0].insn);
    CHECK(old->blocks[0].items[1].insn != new->blocks[0].items[1].insn);
}

static void test_running_out_of_memory_is_a_refusal(void)
{
    mir_pool small = {.arena.limit = 1};
    mir_source source;
    const char *text = "mir 1\nbb0:\nend";
    CHECK(!mir_parse(&(mir_reader){.pool = &small, .targets = mir_targets}, text, strlen(text),
                     &source));
    CHECK(strstr(source.error, "memory") && source.error_position.line == 1);
}

int main(void)
{
    RUN(test_a_file_cut_at_any_byte_is_refused);
    RUN(test_any_one_byte_may_be_damaged);
    RUN(test_every_test_prints_back);
    RUN(test_what_the_fuzzer_found);
    RUN(test_equal_insns_of_two_files_are_one);
    RUN(test_running_out_of_memory_is_a_refusal);
    mir_arena_free(&pool.arena);
    return unit_status();
}
