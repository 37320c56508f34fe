/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Rewrites generic integer operations to the widths in the target's table.

   An operation that is too narrow is *widened*, one that is too wide is *narrowed* to halves, and
   one that the target lacks is *lowered* to others. Each step is small, and what it makes may need
   further steps. A step leaves *artifacts* (extensions, truncations, merges and splits) between its
   new insns and their neighbours, and these cancel once the neighbours have been rewritten too.

   Two worklists, of insns and of artifacts, are emptied in turn, each from the bottom of the
   function up so that dead insns go before any work is spent on them. The graph's observer keeps
   them current. An artifact that can be neither combined nor rewritten is tried again for as long
   as new artifacts appear. */
#include "core/passes/legalizer.h"

static uint64_t *carriers_of(legalizer *work, const mir_insn *insn)
{
    const mir_location *location = &insn->location;
    uint64_t key =
        mir_mix(mir_mix(mir_name_hash(location->file), location->line), location->column);
    uint64_t *count = &mir_map_at(work->editor->arena, &work->carriers, key)->number;
    *count += *count == 0;
    return count;
}

/* An artifact may now combine with those that use it. */
static void observe_change(void *context, mir_node *node)
{
    legalizer *work = context;
    mir_enlist(work, node);
    if (!mir_is_artifact(node->operation))
        return;
    work->new_artifacts = true;
    for (uint32_t r = 0; r < node->insn->ref_count; r++) {
        const mir_ref *ref = &node->insn->refs[r];
        const mir_node_list *users = &mir_value_of(&work->graph, ref->reg)->users;
        for (unsigned i = 0; (ref->flags & MIR_REF_DEF) && i < users->count; i++)
            if (mir_is_artifact(users->items[i]->operation))
                mir_enlist(work, users->items[i]);
    }
}

static void observe_creation(void *context, mir_node *node)
{
    if (node->insn->location.file)
        ++*carriers_of(context, node->insn);
    observe_change(context, node);
}

/* What it read may now be dead. */
static void observe_erasure(void *context, mir_node *node)
{
    legalizer *work = context;
    for (uint32_t r = 0; r < node->insn->ref_count; r++) {
        const mir_value *read = mir_value_of(&work->graph, node->insn->refs[r].reg);
        if (read->use_count == 0)
            mir_enlist(work, read->definition);
    }
    if (node->insn->location.file && --*carriers_of(work, node->insn) == 1)
        work->editor->result.lost_locations +=
            work->erasure != MIR_LOCATIONS_OFF && work->erasure <= work->editor->location_level;
}

static bool is_dead(legalizer *work, const mir_node *node)
{
    for (uint32_t r = 0; r < node->insn->ref_count; r++)
        if ((node->insn->refs[r].flags & MIR_REF_DEF) &&
            mir_value_of(&work->graph, node->insn->refs[r].reg)->use_count)
            return false;
    return mir_is_pure(&work->graph, node);
}

/* Takes the last node of a list that is still alive, and erases the dead ones after it. */
static mir_node *take(legalizer *work, mir_node_list *list, mir_location_level step_level)
{
    while (list->count) {
        mir_node *node = list->items[--list->count];
        node->listed = false;
        if (node->erased)
            continue;
        if (!is_dead(work, node)) {
            work->node = work->at = node;
            work->first_fresh = work->editor->function->register_limit;
            work->erasure = step_level;
            return node;
        }
        /* Dead code has no claim to a location, but an artifact dies by being combined. */
        work->erasure = mir_is_artifact(node->operation) ? MIR_LOCATIONS_ALL : MIR_LOCATIONS_OFF;
        mir_erase_node(&work->graph, node);
    }
    return NULL;
}

static bool is_legal(const legalizer *work, const mir_node *node)
{
    return !mir_illegal_register(work->editor->function->target, node->insn);
}

static void step_insn(legalizer *work)
{
    mir_operation operation = work->node->operation;
    if (!mir_is_simple(work->node) || work->node->insn->operand_count == 0)
        mir_fail_isel(work);
    if (operation == MIR_OP_OTHER) {
        mir_step_phi(work);
        return;
    }
    unsigned widths = work->table->widths[operation];
    if (mir_step_transfer(work, widths) || (operation < MIR_OP_LOAD && mir_isolate_operand(work)) ||
        mir_fix_side_operand(work, widths))
        return;
    if (operation >= MIR_OP_LOAD)
        mir_fail_isel(work);
    mir_step_arithmetic(work, widths);
}

/* Returns whether there is more to do. */
static bool run_round(legalizer *work)
{
    mir_arena *arena = work->editor->arena;
    mir_node_list stuck = {0};
    for (mir_node *node; (node = take(work, &work->insns, MIR_LOCATIONS_REWRITES));) {
        if (is_legal(work, node))
            continue;
        if (!mir_is_artifact(node->operation))
            step_insn(work);
        else if (!mir_step_artifact(work))
            *MIR_PUSH(arena, &stuck) = node;
    }
    for (unsigned i = 0; i < stuck.count; i++) {
        work->node = stuck.items[i];
        if (!work->new_artifacts && !work->node->erased && work->artifacts.count == 0)
            mir_fail_isel(work);
    }
    for (unsigned i = 0; i < stuck.count; i++)
        mir_enlist(work, stuck.items[i]);
    work->new_artifacts = false;
    for (mir_node *node; (node = take(work, &work->artifacts, MIR_LOCATIONS_ALL));)
        if (!mir_combine_artifact(work))
            *MIR_PUSH(arena, &work->insns) = node;
    return work->insns.count > 0;
}

void mir_legalize(mir_editor *editor)
{
    const mir_function *function = editor->function;
    legalizer work = {
        .editor = editor, .machine = function->machine, .table = function->target->legal};
    if (!work.table)
        mir_refuse(editor, NULL,
                   mir_format(editor->arena,
                              "needs a table of legal widths, and target '%s' has none",
                              function->target->name));
    mir_open_graph(&work.graph, editor,
                   (mir_observer){&work, observe_creation, observe_change, observe_erasure});
    for (bool more = true; more;)
        more = run_round(&work);
    mir_close_graph(&work.graph);
}
