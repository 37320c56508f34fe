/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/verify/history.h"

enum { BY_CHECK, BY_UID, BY_LOCATION, KEY_COUNT };

/* The names under which a fault is known again, or 0. An insn keeps its UID when it is changed,
   and its location when it is copied or split. */
static uint64_t key_of(const mir_finding *finding, unsigned kind)
{
    const mir_insn *insn = finding->insn;
    mir_check_scope scope = mir_checks[finding->check].scope;
    uint64_t check = mir_mix(kind, finding->check);
    /* A broken graph shows in another way after each pass that works on it. */
    if (kind == BY_CHECK && scope == MIR_SCOPE_GRAPH)
        return mir_mix(kind, MIR_CHECK_COUNT);
    if (kind == BY_CHECK)
        return !insn && scope != MIR_SCOPE_CHANGE ? check : 0;
    uint64_t message = mir_mix(check, mir_hash_text(finding->message, strlen(finding->message)));
    if (!insn)
        return 0;
    if (kind == BY_UID && (mir_checks[finding->check].traits & MIR_TRAIT_BY_MESSAGE))
        return message;
    if (kind == BY_UID)
        return mir_mix(scope == MIR_SCOPE_DEBUG ? check : kind, insn->uid);
    if (insn->location.handle)
        return mir_mix(check, insn->location.handle);
    if (insn->location.file)
        return mir_mix(mir_mix(check, insn->location.line), insn->location.column);
    return message;
}

static bool is_old(const mir_history *history, const mir_finding *finding)
{
    mir_check_scope scope = mir_checks[finding->check].scope;
    if (scope == MIR_SCOPE_PATHS && history->faulty)
        return true;
    if (scope == MIR_SCOPE_CHANGE && (history->traits & MIR_TRAIT_MISLEADS))
        return true;
    for (unsigned kind = 0; kind < KEY_COUNT; kind++) {
        uint64_t key = key_of(finding, kind);
        if (key && mir_map_get(&history->reported, key).number)
            return true;
    }
    return false;
}

static void remember(mir_history *history, mir_arena *arena, const mir_finding *finding)
{
    const mir_check *check = &mir_checks[finding->check];
    history->traits |= check->traits;
    history->faulty |= check->scope != MIR_SCOPE_DEBUG;
    for (unsigned kind = 0; kind < KEY_COUNT; kind++) {
        uint64_t key = key_of(finding, kind);
        if (key)
            mir_map_at(arena, &history->reported, key)->number = 1;
    }
}

/* The lower the rank, the nearer a finding is to its cause. */
static unsigned rank_of(const mir_finding *finding)
{
    const mir_check *check = &mir_checks[finding->check];
    if (check->scope == MIR_SCOPE_CHANGE)
        return 2;
    if (check->scope == MIR_SCOPE_PATHS)
        return check->traits & MIR_TRAIT_SYMPTOM ? 3 : 1;
    return check->scope == MIR_SCOPE_DEBUG ? 4 : 0;
}

/* Faults of single insns and of debug information stand by themselves. Of the others, only the
   check that is nearest to the cause speaks. */
static bool is_consequence(const mir_finding *finding, const mir_finding *cause)
{
    mir_check_scope scope = mir_checks[finding->check].scope;
    return scope != MIR_SCOPE_INSN && scope != MIR_SCOPE_DEBUG && finding->check != cause->check;
}

void mir_select_findings(mir_history *history, mir_arena *arena, const mir_findings *seen,
                         mir_findings *reported)
{
    const mir_finding *first = seen->list.items;
    const mir_finding *cause = NULL;
    for (unsigned i = 0; i < seen->list.count; i++)
        if (!is_old(history, &first[i]) && (!cause || rank_of(&first[i]) < rank_of(cause)))
            cause = &first[i];

    mir_map blamed = {0};
    for (unsigned i = 0; cause && i < seen->list.count; i++) {
        if (is_old(history, &first[i]) || is_consequence(&first[i], cause))
            continue;
        if (first[i].insn) {
            mir_map_value *mark = mir_map_at(reported->arena, &blamed, key_of(&first[i], BY_UID));
            if (mark->number++)
                continue;
        }
        *MIR_PUSH(reported->arena, &reported->list) = first[i];
    }
    for (unsigned i = 0; i < seen->list.count; i++)
        remember(history, arena, &first[i]);
}
