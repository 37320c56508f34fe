/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "testsuite/mirverify.unit/support/exercise.h"

#include <stdlib.h>

#include "core/analysis/kills.h"
#include "core/passes/passes.h"
#include "core/text/parse.h"
#include "core/text/print.h"
#include "core/verify/verify.h"
#include "targets/targets.h"

/* Time follows memory, so a small limit keeps each run short. */
enum { MEMORY_LIMIT = 24 << 20 };

typedef struct workout {
    mir_pool pool, other_pool;
    mir_arena scratch;
    mir_history history;
    char *texts[2];
    size_t lengths[2];
    const char *broken;
} workout;

static bool ran_out(const mir_source *source)
{
    return strstr(source->error, "more memory") != NULL;
}

static void check_printing(workout *run, const mir_function *function)
{
    mir_text first = {.arena = &run->scratch};
    mir_text second = first;
    mir_source source;
    mir_print_function(&first, function);
    mir_pool_reset(&run->other_pool);
    mir_reader reader = {.pool = &run->other_pool, .targets = mir_targets};
    if (mir_parse(&reader, first.bytes, first.length, &source)) {
        mir_print_function(&second, source.function);
        if (strcmp(first.bytes, second.bytes) != 0)
            run->broken = "what was printed prints back differently";
    } else if (!ran_out(&source)) {
        run->broken = "what was printed is refused";
    }
    mir_arena_reset(&run->scratch);
}

static void verify(workout *run, mir_subject *before, mir_subject *now)
{
    mir_options options = mir_default_options();
    mir_switch_checks(&options, "all", strlen("all"), true);
    options.lost_location = MIR_LOCATIONS_ALL;
    mir_outcome outcome;
    mir_verify(&(mir_request){.options = &options,
                              .pool = &run->pool,
                              .now = now,
                              .before = before,
                              .history = &run->history,
                              .scratch = &run->scratch},
               &outcome);
    const mir_function *function = now->function;
    for (unsigned i = 0; i < outcome.findings.list.count; i++) {
        const mir_finding *finding = &outcome.findings.list.items[i];
        if (finding->block != MIR_NONE && finding->block >= function->block_count)
            run->broken = "a finding names a block that is not there";
        if (finding->insn)
            mir_show_insn(&run->scratch, function->machine, finding->insn);
    }
    mir_arena_reset(&run->scratch);
}

static void run_passes(workout *run, mir_subject now)
{
    bool has_phis = mir_has_phis(now.function);
    for (const mir_pass *pass = mir_passes; pass->name; pass++) {
        if (pass->needs & ~(now.function->properties | (has_phis ? 0 : MIR_NO_PHIS)))
            continue;
        mir_pass_result result = mir_run_pass(pass, &run->pool, now.function, MIR_LOCATIONS_ALL);
        if (result.failure)
            continue;
        mir_subject before = now;
        now = (mir_subject){.function = result.function, .arena = &run->pool.arena};
        has_phis = mir_has_phis(now.function);
        verify(run, &before, &now);
    }
    check_printing(run, now.function);
}

static void run_files(workout *run)
{
    mir_reader reader = {.pool = &run->pool, .targets = mir_targets, .shares = true};
    mir_subject subjects[2];
    for (int i = 0; i < 2 && run->texts[i]; i++) {
        mir_source source;
        if (!mir_parse(&reader, run->texts[i], run->lengths[i], &source)) {
            if (!source.error_position.line || !source.error_position.column || !source.error[0])
                run->broken = "a refusal has no position or no cause";
            return;
        }
        subjects[i] = (mir_subject){.function = source.function, .arena = &run->pool.arena};
        check_printing(run, source.function);
        if (i == 1 && !mir_comparable(subjects[0].function, source.function))
            return;
        verify(run, i ? &subjects[0] : NULL, &subjects[i]);
    }
    if (run->texts[0] && !run->texts[1]) {
        run_passes(run, subjects[0]);
        mir_recompute_flags(&subjects[0]);
        check_printing(run, subjects[0].function);
    }
}

static __attribute__((noinline)) void attempt(workout *run)
{
    jmp_buf escape;
    mir_arena *arenas[] = {&run->pool.arena, &run->other_pool.arena, &run->scratch};
    for (int i = 0; i < 3; i++)
        *arenas[i] = (mir_arena){.escape = &escape, .limit = MEMORY_LIMIT};
    if (setjmp(escape) == 0)
        run_files(run);
    for (int i = 0; i < 3; i++) {
        mir_arena_free(arenas[i]);
        arenas[i]->escape = NULL;
    }
}

/* Each text gets memory of just its size, so that a sanitizer sees a read past its end. */
static char *copy_of(const char *bytes, size_t size)
{
    char *copy = calloc(size + 1, 1);
    return copy && size ? memcpy(copy, bytes, size) : copy;
}

const char *exercise(const char *bytes, size_t size)
{
    static const char marker[] = "\nend\n";
    workout run = {.texts = {copy_of(bytes, size)}, .lengths = {size}};
    const char *end = run.texts[0] ? strstr(run.texts[0], marker) : NULL;
    size_t first = end ? (size_t)(end - run.texts[0]) + strlen(marker) : size;
    if (first < size) {
        run.lengths[1] = size - first;
        run.texts[1] = copy_of(bytes + first, size - first);
        run.lengths[0] = first;
        run.texts[0][first] = '\0';
    }
    attempt(&run);
    free(run.texts[0]);
    free(run.texts[1]);
    return run.broken;
}
