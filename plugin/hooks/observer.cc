/* SPDX-License-Identifier: GPL-3.0-or-later */
extern "C" {
#include "core/checks/dead_ends.h"
#include "core/checks/source_undefined.h"
#include "core/findings/reasons.h"
#include "plugin/unit/dump.h"
#include "plugin/unit/guard.h"
#include "targets/targets.h"
}

#include "plugin/hooks/warnings.h"
#include "plugin/hooks/observer.h"
#include "plugin/import.h"

#include "cgraph.h"

namespace
{

/* A function that needs more than this in any one arena is skipped. */
const size_t arena_limit = size_t{1} << 30;

enum stage {
    AWAITING,   /* No capture has been taken. */
    ALLOCATING, /* Between "ira" and the end of "reload". */
    FOLLOWING,
    OVER, /* The function is counted, or is not wanted. */
};

struct capture {
    mir_function *function;
    mir_subject subject;
};

/* What is known of the current function. It is zeroed for each. */
struct function_state {
    stage progress;
    const char *name, *symbol;
    const opt_pass *last_pass;
    capture captures[2];
    unsigned capture_count, dump_count;
    bool verifying;      /* The range of `from=` has begun. */
    bool missed_capture; /* So the last capture is not what the next pass started from. */
    bool has_source_facts;
    mir_source_facts source_facts;
    mir_history history;
    const char *skipped, *skipped_pass; /* The first reason, if there is one, and where. */
};

mir_unit *unit;
const mir_target *target;
mir_pool pool;
/* Each capture takes over the arena of the last but one. */
mir_arena capture_arenas[2];
mir_arena scratch;
function_state state;
/* After a crash nothing of the plugin's can be trusted but its counts. */
bool crashed;

const char *text_of(mir_reason_id reason)
{
    return mir_reasons[reason].text;
}

void tell_reason(const char *verdict, const char *pass, const char *reason)
{
    if (unit->settings.reasons)
        fprintf(stderr, "mirverify: function '%s' is %s%s%s%s: %s\n", state.symbol, verdict,
                pass ? " at pass '" : "", pass ? pass : "", pass ? "'" : "", reason);
}

void skip_function(const char *pass, const char *reason)
{
    if (state.skipped)
        return;
    state.skipped = reason;
    state.skipped_pass = pass;
    tell_reason("skipped", pass, reason);
}

void count_function()
{
    state.progress = OVER;
    if (state.skipped)
        mir_add_gap(&unit->arena, &unit->coverage.skipped,
                    {state.name, state.symbol, state.skipped_pass, state.skipped});
    else
        mir_count_checked(&unit->arena, &unit->coverage, state.symbol);
}

/* Asking for an assembler name that is not set yet would set it. */
const char *symbol_of(tree function)
{
    tree name = DECL_ASSEMBLER_NAME_SET_P(function) ? DECL_ASSEMBLER_NAME_RAW(function)
                                                    : DECL_NAME(function);
    const char *text = name ? IDENTIFIER_POINTER(name) : "anonymous";
    return text + (*text == '*');
}

/* The name in the source, without its scope or a clone's suffix. */
const char *plain_name_of(tree function)
{
    tree name = DECL_NAME(DECL_ORIGIN(function));
    return name ? IDENTIFIER_POINTER(name) : symbol_of(function);
}

/* Returns whether the function is wanted. */
bool name_function(tree function)
{
    state.progress = OVER;
    state.symbol = symbol_of(function);
    state.name = plain_name_of(function);
    return mir_unit_wants(unit, state.name, state.symbol);
}

/* Returns whether the function is to be followed. */
bool begin_function()
{
    if (!name_function(current_function_decl))
        return false;
    if (crashed) {
        skip_function(nullptr, text_of(MIR_REASON_EARLIER_CRASH));
        count_function();
        return false;
    }
    if (unit->checks_nothing)
        skip_function(nullptr, text_of(MIR_REASON_NO_CHECKS));
    state.progress = FOLLOWING;
    mir_pool_reset(&pool);
    import_begin_function(&pool, target, state.symbol, &unit->options.enabled,
                          unit->settings.dump != nullptr);
    return true;
}

mir_outcome verify(capture *now, capture *before)
{
    mir_request request = {};
    request.options = &unit->options;
    request.pool = &pool;
    request.now = &now->subject;
    request.before = before ? &before->subject : nullptr;
    request.history = &state.history;
    request.scratch = &scratch;
    mir_outcome outcome;
    mir_verify(&request, &outcome);
    return outcome;
}

void count_outcome(const mir_outcome &outcome, const char *pass)
{
    mir_coverage *coverage = &unit->coverage;
    if (outcome.skipped)
        skip_function(pass, outcome.skipped);
    if (outcome.comparison.verdict != MIR_UNCHANGED)
        coverage->compared++;
    if (outcome.comparison.verdict == MIR_SAME)
        coverage->proved++;
    if (outcome.comparison.verdict == MIR_TESTED)
        coverage->tested++;
    if (outcome.comparison.verdict == MIR_UNDECIDED) {
        mir_add_gap(&unit->arena, &coverage->undecided,
                    {state.name, state.symbol, pass, outcome.comparison.reason});
        tell_reason("undecided", pass, outcome.comparison.reason);
    }
    if (outcome.lost_locations)
        mir_add_count(&unit->arena, &coverage->lost_locations, pass, outcome.lost_locations);
}

void deliver_findings(const mir_findings &findings, capture *now, capture *before)
{
    if (unit->settings.log) {
        import_spell_locations(now->function);
        if (before)
            import_spell_locations(before->function);
    }
    mir_record_for_replay(now->subject.arena, now->function, &findings);
    for (unsigned i = 0; i < findings.list.count; i++) {
        mir_diagnostic diagnostic = {};
        diagnostic.finding = &findings.list.items[i];
        diagnostic.now = now->function;
        diagnostic.before = before ? before->function : nullptr;
        diagnostic.site.function = state.name;
        diagnostic.site.symbol = state.symbol;
        const mir_arena_mark mark = mir_arena_here(&scratch);
        deliver_finding(unit, &scratch, &diagnostic);
        mir_arena_release(&scratch, mark);
    }
}

void keep_if_open(const mir_comparison &comparison, capture *now, capture *before)
{
    if (!unit->settings.log ||
        (comparison.verdict != MIR_TESTED && comparison.verdict != MIR_UNDECIDED))
        return;
    import_spell_locations(before->function);
    import_spell_locations(now->function);
    mir_pass_run run = {};
    run.before = before->function;
    run.now = now->function;
    run.comparison = &comparison;
    run.function = state.name;
    run.symbol = state.symbol;
    deliver_open_run(unit, &scratch, &run);
}

void judge(capture *now, capture *before)
{
    const mir_outcome outcome = verify(now, before);
    count_outcome(outcome, now->function->pass);
    if (outcome.findings.list.count)
        deliver_findings(outcome.findings, now, before);
    keep_if_open(outcome.comparison, now, before);
}

/* The history still learns of the faults that a skipped pass leaves, or the next pass would be
   blamed for them. */
void excuse(capture *now)
{
    verify(now, nullptr);
    now->function->properties |= MIR_FAILS_VERIFICATION;
    skip_function(now->function->pass, text_of(MIR_REASON_SKIPPED_PASS));
}

void dump(capture *now, const char *stage)
{
    if (!unit->settings.dump)
        return;
    import_spell_locations(now->function);
    mir_dump_capture(unit, &scratch, now->function, state.dump_count++, stage);
}

bool starts_allocation(const opt_pass *pass)
{
    return strcmp(pass->name, "ira") == 0;
}

capture *last_capture()
{
    return state.capture_count && !state.missed_capture
               ? &state.captures[(state.capture_count - 1) % 2]
               : nullptr;
}

/* Null if the function has not changed, or cannot be imported. */
capture *take_capture(const opt_pass *next, const char *pass)
{
    const unsigned side = state.capture_count % 2;
    mir_arena *arena = &capture_arenas[side];
    mir_arena_reset(arena);
    const import_result result = import_capture(arena, next->name);
    if (result.status == IMPORT_SKIPPED) {
        skip_function(pass, result.reason);
        state.missed_capture = true;
    }
    if (result.status != IMPORT_CAPTURED)
        return nullptr;
    result.function->pass = result.repeats_code && starts_allocation(next) ? nullptr : pass;
    const capture *previous = last_capture();
    if (state.has_source_facts)
        mir_note_source_facts(&pool, arena, &state.source_facts, &state.history.undefined_reads,
                              previous ? previous->function : nullptr, result.function,
                              state.progress == ALLOCATING);
    capture *taken = &state.captures[side];
    *taken = {result.function, {}};
    taken->subject.function = result.function;
    taken->subject.arena = arena;
    taken->subject.work = &scratch;
    state.capture_count++;
    state.missed_capture = false;
    return taken;
}

/* Verifies a capture that `last` left, or the first one. */
void inspect(capture *now, capture *before, const opt_pass *last, const opt_pass *next)
{
    if (last && is_skipped_pass(last) && now->function->pass)
        excuse(now);
    else
        judge(now, before);
    if (now->function->pass || !starts_allocation(next))
        dump(now, now->function->pass ? now->function->pass : "start");
    if (starts_allocation(next))
        dump(now, "before-reload");
    /* The stretch is over unless the next pass is in it too. */
    now->function->properties &= ~uint32_t{MIR_FAILS_VERIFICATION};
}

/* What came before the range is blamed on no pass. */
void begin_range(const opt_pass *next)
{
    state.verifying = true;
    if (capture *first = last_capture()) {
        first->function->pass = nullptr;
        inspect(first, nullptr, nullptr, next);
    }
}

void capture_and_inspect(const opt_pass *next)
{
    const opt_pass *last = state.last_pass;
    capture *before = last_capture();
    capture *now = take_capture(next, last ? pass_spelling(last) : nullptr);
    if (now && before)
        mir_keep_dead_ends(&scratch, before->function, now->function);
    if (now && state.verifying)
        inspect(now, before, last, next);
    else if (!state.verifying && is_in_range(next))
        begin_range(next);
    if (now && starts_allocation(next)) {
        state.source_facts = mir_source_facts_of(&pool, &now->subject);
        state.has_source_facts = true;
    }
    mir_arena_reset(&scratch);
}

/* The checks after allocation rest on the capture before it, so that one is taken even if the range
   starts later. A function written as __RTL may itself start anywhere. */
bool starts_at(const opt_pass *next)
{
    return !cfun->pass_startwith && !targetm.no_register_allocation &&
           (is_in_range(next) || starts_allocation(next) || reload_completed);
}

void follow(void *next_pass)
{
    const auto *next = static_cast<const opt_pass *>(next_pass);
    if (state.progress == AWAITING && !begin_function())
        return;
    if (strcmp(next->name, "expand") == 0) {
        state.verifying = true;
    } else if (state.progress != ALLOCATING || reload_completed) {
        capture_and_inspect(next);
        state.progress = starts_allocation(next) ? ALLOCATING : FOLLOWING;
    }
    /* A pass that only holds others changes nothing itself. */
    if (!next->sub || next->name[0] != '*')
        state.last_pass = next;
    if (strcmp(next->name, "final") == 0)
        count_function();
}

void abandon_function(void *reason)
{
    skip_function(state.last_pass ? pass_spelling(state.last_pass) : nullptr,
                  static_cast<const char *>(reason));
    count_function();
}

mir_guarded guard(void (*work)(void *), const void *argument)
{
    static mir_arena *const arenas[] = {&unit->arena,       &pool.arena, &capture_arenas[0],
                                        &capture_arenas[1], &scratch,    nullptr};
    return mir_guard(work, const_cast<void *>(argument), arenas);
}

void recover(mir_guarded failure)
{
    import_restore_gcc();
    if (failure == MIR_CRASHED) {
        crashed = true;
        if (!unit->settings.quiet)
            fprintf(stderr,
                    "mirverify: the plugin crashed in function '%s' and checks no more of this "
                    "file; the compile goes on\n",
                    state.symbol);
    } else {
        mir_arena_free(&scratch);
    }
    guard(abandon_function,
          crashed ? text_of(MIR_REASON_PLUGIN_CRASHED) : text_of(MIR_REASON_OUT_OF_MEMORY));
}

void count_unreached_function(tree function, const char *reason)
{
    if (unit && !seen_error() && name_function(function))
        guard(abandon_function, reason);
    state = {};
}

void end_function()
{
    if (state.progress == AWAITING && targetm.no_register_allocation)
        count_unreached_function(current_function_decl, text_of(MIR_REASON_NO_ALLOCATION));
    stop_observing();
    state = {};
}

} // namespace

void start_observing(mir_unit *observed)
{
    unit = observed;
    target = mir_target_for_triple(unit->compile.target);
    pool.arena.limit = scratch.limit = arena_limit;
    capture_arenas[0].limit = capture_arenas[1].limit = arena_limit;
}

void observe_before_pass(const opt_pass *next)
{
    if (next->type != RTL_PASS || !unit)
        return;
    if (next->name[0] == '*' && strcmp(next->name, "*clean_state") == 0) {
        end_function();
        return;
    }
    if (state.progress == OVER || (state.progress == AWAITING && !starts_at(next)))
        return;
    if (seen_error()) {
        stop_observing();
        return;
    }
    const mir_guarded outcome = guard(follow, next);
    if (outcome != MIR_FINISHED)
        recover(outcome);
}

void count_unstarted_functions()
{
    for (cgraph_node *node = symtab->first_function(); node; node = symtab->next_function(node)) {
        const function *body = DECL_STRUCT_FUNCTION(node->decl);
        if (body && (body->curr_properties & PROP_rtl) && body->pass_startwith)
            count_unreached_function(node->decl, text_of(MIR_REASON_NEVER_STARTED));
    }
}

void stop_observing()
{
    if (state.progress == ALLOCATING || state.progress == FOLLOWING)
        guard(abandon_function, text_of(MIR_REASON_COMPILE_ERRORS));
}
