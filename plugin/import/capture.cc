/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The importer's entry points, and the order of work in one capture. */
#include "plugin/import/state.h"

importer_state importer;

namespace
{

mir_arena scratch;
jmp_buf escape;
const char *skip_reason;

/* The properties whose arrival calls for a capture even of unchanged code. */
uint32_t milestones()
{
    return MIR_NO_VREGS | MIR_FRAME_LAID_OUT | MIR_PACKETIZED | MIR_TRACKS_KILLS | MIR_FINAL |
           (importer.reads_configuration ? MIR_MODES_SWITCHED | MIR_VECTORS_CONFIGURED : 0);
}

/* The property that a function has once this pass has run, or 0. */
uint32_t vector_property_after(const char *pass)
{
    const mir_vector_hooks *vectors = importer.target->vectors;
    if (vectors && strcmp(pass, vectors->switching_pass) == 0)
        return MIR_MODES_SWITCHED;
    return vectors && strcmp(pass, vectors->configuring_pass) == 0 ? MIR_VECTORS_CONFIGURED : 0;
}

/* Roughly what an insn adds to the pool's table by the end of allocation. */
const uint32_t EXPRS_FOR_EACH_INSN = 1;

/* The passes that read REG_DEAD or REG_UNUSED notes without computing them first. */
bool trusts_kill_notes(const char *pass)
{
    if (!check_enabled(MIR_CHECK_KILL_FLAG) && !check_enabled(MIR_CHECK_DEAD_FLAG))
        return false;
    if (strcmp(pass, "pro_and_epilogue") == 0)
        return optimize && flag_shrink_wrap;
    return strcmp(pass, "dbr") == 0 && optimize && flag_delayed_branch;
}

uint32_t current_properties(const char *next_pass)
{
    uint32_t properties =
        MIR_NO_PHIS | (importer.properties & MIR_PACKETIZED) | importer.vector_properties;
    if (reload_completed && importer.target->vectors)
        properties |= MIR_MODES_SWITCHED;
    if (reload_completed)
        properties |= MIR_NO_VREGS | MIR_TIED_OPS_REWRITTEN;
    if (reload_completed && epilogue_completed)
        properties |= MIR_FRAME_LAID_OUT;
    if (TARGET_EXPOSES_CYCLES && importer.reorganized)
        properties |= MIR_PACKETIZED;
    if (cfun->curr_properties & PROP_cfglayout)
        properties |= MIR_CFG_LAYOUT;
    if (is_register_stacked())
        properties |= MIR_REGISTER_STACKED;
    if (trusts_kill_notes(next_pass))
        properties |= MIR_TRACKS_KILLS;
    if (strcmp(next_pass, "final") == 0)
        properties |= MIR_FINAL;
    return properties;
}

uint32_t current_licences()
{
    bool unsafe = flag_unsafe_math_optimizations || flag_associative_math || flag_reciprocal_math;
    return (flag_finite_math_only || target_ignores_nans() ? MIR_LICENCE_NO_NANS : 0) |
           (flag_signed_zeros ? 0 : MIR_LICENCE_NO_SIGNED_ZEROS) |
           (unsafe ? MIR_LICENCE_UNSAFE_MATH : 0) |
           (flag_store_data_races ? MIR_LICENCE_STORE_DATA_RACES : 0) |
           (cfun->can_delete_dead_exceptions ? MIR_LICENCE_DELETE_DEAD_EXCEPTIONS : 0);
}

mir_function *build_function(const survey_result &survey, uint32_t properties)
{
    mir_function *function = MIR_NEW(importer.arena, mir_function, 1);
    function->name = importer.name;
    function->target = importer.target;
    function->machine = importer.machine;
    function->properties = properties | (survey.cut_short ? MIR_FAILS_VERIFICATION : 0);
    function->licences = current_licences();
    function->symbols = importer.symbols;
    function->alias_subsets = importer.alias_subsets;
    function->location.handle = DECL_SOURCE_LOCATION(current_function_decl);
    import_blocks(survey, function);
    if (!survey.cut_short)
        audit_structures(function);
    function->recorded = importer.recorded.items;
    function->recorded_count = importer.recorded.count;
    return function;
}

/* Null if nothing has changed. */
mir_function *capture_changes(const survey_result &survey, uint32_t properties)
{
    if (survey.changed.count)
        borrow_gcc();
    if (!importer.captured)
        mir_pool_reserve(importer.pool, survey.item_bound * EXPRS_FOR_EACH_INSN);
    for (unsigned i = 0; i < survey.changed.count; i++)
        import_insn(survey.changed.items[i]);
    uint32_t gained = properties & ~importer.properties;
    bool same_code = importer.captured && !importer.code_changed &&
                     survey.layout == importer.layout && !(gained & milestones());
    importer.repeats_code = same_code && !importer.recorded.count;
    same_code = same_code && !importer.before_allocation;
    if (same_code && survey.bookkeeping == importer.bookkeeping && !importer.recorded.count)
        return nullptr;

    borrow_gcc();
    mir_function *function = build_function(survey, properties);
    importer.bookkeeping = survey.bookkeeping;
    if (same_code && !importer.recorded.count)
        return nullptr;

    mir_link_function(importer.arena, function);
    import_abi(function, gained);
    attach_data(function);
    importer.captured = true;
    importer.code_changed = false;
    importer.layout = survey.layout;
    importer.properties = function->properties;
    return function;
}

bool has_unnamed_access(const mir_expr *expr)
{
    if (expr->code == MIR_MEM && !expr->access->object)
        return true;
    for (unsigned i = 0; i < expr->count; i++)
        if ((expr->args[i]->has & MIR_HAS_MEM) && has_unnamed_access(expr->args[i]))
            return true;
    return false;
}

/* Whether an access overruns the frame can depend on other insns, and on dataflow that the first
   passes lack. Allocation puts its slots just beyond the frame, so that is asked again before it.
 */
void expire_accesses()
{
    for (insn_slot *slot = importer.slots; slot != importer.slots + importer.slot_count; slot++) {
        const mir_insn *insn = slot->insn;
        for (unsigned e = 0; insn && (insn->has & MIR_HAS_MEM) && e < insn->effect_count; e++)
            if (has_unnamed_access(insn->effects[e]))
                slot->fingerprint = 0;
    }
}

mir_function *capture(uint32_t properties)
{
    if (!importer.machine) {
        importer.name = mir_intern(importer.pool, importer.name, strlen(importer.name));
        importer.symbols = MIR_NEW(&importer.pool->arena, mir_map, 1);
        importer.alias_subsets = MIR_NEW(&importer.pool->arena, mir_map, 1);
        select_machine();
    }
    importer.has_cfg = (cfun->curr_properties & PROP_cfg) && cfun->cfg;
    importer.in_cfglayout = properties & MIR_CFG_LAYOUT;
    importer.has_virtuals = !virtuals_instantiated && !reload_completed;
    if (importer.in_cfglayout && !importer.has_cfg)
        give_up(MIR_REASON_DAMAGED_CFG);
    if (importer.before_allocation && maybe_ne(get_frame_size(), 0))
        expire_accesses();
    importer.recorded = {};
    survey_result survey = survey_chain();
    return capture_changes(survey, properties);
}

import_result capture_or_skip(uint32_t properties)
{
    skip_reason = mir_reasons[MIR_REASON_OUT_OF_MEMORY].text;
    if (setjmp(escape))
        return {IMPORT_SKIPPED, nullptr, skip_reason, false};
    mir_function *function = capture(properties);
    return {function ? IMPORT_CAPTURED : IMPORT_UNCHANGED, function, nullptr,
            importer.repeats_code};
}

import_result capture_into(mir_arena *arena, uint32_t properties)
{
    jmp_buf *arena_escape = arena->escape;
    jmp_buf *pool_escape = importer.pool->arena.escape;
    arena->escape = importer.pool->arena.escape = &escape;
    importer.arena = arena;
    mir_arena_mark mark = mir_arena_here(arena);

    import_result result = capture_or_skip(properties);

    import_restore_gcc();
    mir_arena_reset(&scratch);
    if (result.status != IMPORT_CAPTURED)
        mir_arena_release(arena, mark);
    importer.pool->arena.escape = pool_escape;
    arena->escape = arena_escape;
    return result;
}

void spell_location(mir_location *location)
{
    if (!location->handle || location->file)
        return;
    expanded_location spelled = expand_location(static_cast<location_t>(location->handle));
    location->file = spelled.file;
    location->line = spelled.line;
    location->column = spelled.column;
}

} // namespace

void give_up(mir_reason_id reason)
{
    skip_reason = mir_reasons[reason].text;
    longjmp(escape, 1);
}

void record_fault(mir_check_id check, const rtx_insn *insn, const char *format, ...)
{
    /* One broken structure can make every insn after it look wrong. */
    for (unsigned i = 0; i < importer.recorded.count; i++)
        if (importer.recorded.items[i].check == mir_check_name(check))
            return;
    if (!check_enabled(check))
        return;
    char message[200];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    const char *kept = mir_format(importer.arena, "%s", message);
    uint32_t uid = insn ? INSN_UID(insn) : 0;
    *MIR_PUSH(importer.arena, &importer.recorded) = {mir_check_name(check), kept, uid};
}

void import_begin_function(mir_pool *pool, const mir_target *target, const char *name,
                           const mir_check_set *enabled, bool for_dump)
{
    importer = {};
    importer.pool = pool;
    importer.target = target;
    importer.name = name;
    importer.enabled = *enabled;
    importer.for_dump = for_dump;
    importer.scratch = &scratch;
    scratch.escape = &escape;
}

import_result import_capture(mir_arena *arena, const char *next_pass)
{
    uint32_t properties = current_properties(next_pass);
    importer.before_allocation = strcmp(next_pass, "ira") == 0;
    bool is_settled = importer.settled && !importer.before_allocation &&
                      !(properties & ~importer.properties & milestones());
    import_result result = {IMPORT_UNCHANGED, nullptr, nullptr, true};
    if (!is_settled)
        result = capture_into(arena, properties);
    /* A pass that only holds others does nothing before the first of them starts. */
    importer.settled = result.status != IMPORT_SKIPPED && current_pass->sub && next_pass[0] == '*';
    importer.reorganized = importer.reorganized || strcmp(next_pass, "mach") == 0;
    importer.vector_properties |= vector_property_after(next_pass);
    return result;
}

void import_forget_addresses()
{
    importer.accesses = {};
}

void import_spell_locations(mir_function *function)
{
    spell_location(&function->location);
    for (uint32_t b = 0; b < function->block_count; b++) {
        const mir_block &block = function->blocks[b];
        /* This fills a cache: the location that the insn stands for does not change. */
        for (uint32_t i = 0; i < block.item_count; i++)
            spell_location(const_cast<mir_location *>(&block.items[i].insn->location));
    }
}

rtx_insn *import_find_insn(uint32_t uid)
{
    if (uid >= importer.slot_count || importer.slots[uid].survey != importer.survey)
        return nullptr;
    return importer.slots[uid].rtl;
}
