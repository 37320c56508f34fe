/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/hooks/passes.h"

#include "context.h"
#include "pass_manager.h"

namespace
{

/* From "expand" up to "final", in order. */
MIR_LIST(const opt_pass *) watched;
/* The passes before the one that `from=` names, and those in `skip=`, by their addresses. */
mir_map early_passes, skipped_passes;

void add_pass(mir_arena *arena, mir_map *set, const opt_pass *pass)
{
    mir_map_at(arena, set, reinterpret_cast<uintptr_t>(pass))->number = 1;
}

/* Returns false once it has come to "final". */
bool list_passes(mir_arena *arena, const opt_pass *pass)
{
    for (; pass; pass = pass->next) {
        if (strcmp(pass->name, "final") == 0)
            return false;
        if (watched.count || strcmp(pass->name, "expand") == 0)
            *MIR_PUSH(arena, &watched) = pass;
        if (!list_passes(arena, pass->sub))
            return false;
    }
    return true;
}

/* The index of the pass, or `watched.count`. */
unsigned find_pass(const char *name)
{
    unsigned index = 0;
    while (index < watched.count && strcmp(pass_spelling(watched.items[index]), name) != 0)
        index++;
    return index;
}

/* Allocation is one pass, which starts with "ira" and ends with "reload". */
unsigned find_start(const char *name)
{
    return find_pass(strcmp(name, "reload") == 0 ? "ira" : name);
}

unsigned find_end(const char *name)
{
    return find_pass(strcmp(name, "ira") == 0 ? "reload" : name);
}

const char *unknown_pass(mir_arena *arena, const char *name, const char *setting)
{
    const char *message =
        mir_format(arena, "unknown pass '%s' in %s; the valid ones are", name, setting);
    for (unsigned i = 0; i < watched.count; i++)
        if (watched.items[i]->name[0] != '*')
            message = mir_format(arena, "%s %s", message, pass_spelling(watched.items[i]));
    return message;
}

const char *skip_stretch(mir_arena *arena, char *first_name)
{
    const char *last_name = first_name;
    if (char *dots = strstr(first_name, "..")) {
        *dots = '\0';
        last_name = dots + 2;
    }
    unsigned first = find_start(first_name);
    unsigned last = strcmp(last_name, "final") == 0 ? watched.count - 1 : find_end(last_name);
    if (first == watched.count || last == watched.count)
        return unknown_pass(arena, first == watched.count ? first_name : last_name, "skip");
    if (first > last)
        return mir_format(arena, "in skip, pass '%s' runs after '%s'", first_name, last_name);
    for (unsigned i = first; i <= last; i++)
        add_pass(arena, &skipped_passes, watched.items[i]);
    return nullptr;
}

const char *choose_first_pass(mir_arena *arena, const char *name)
{
    unsigned first = find_start(name);
    if (first == watched.count)
        return unknown_pass(arena, name, "from");
    for (unsigned i = 0; i < first; i++)
        add_pass(arena, &early_passes, watched.items[i]);
    return nullptr;
}

} // namespace

const char *pass_spelling(const opt_pass *pass)
{
    if (pass->name[0] == '*')
        return pass->name + 1;
    const dump_file_info *dump = g->get_dumps()->get_dump_file_info(pass->static_pass_number);
    const char *dash = dump && dump->swtch ? strchr(dump->swtch, '-') : nullptr;
    return dash ? dash + 1 : pass->name;
}

const char *choose_passes(mir_unit *unit)
{
    const mir_setting_list &skips = unit->settings.skips;
    list_passes(&unit->arena, g->get_passes()->all_passes);
    for (unsigned i = 0; i < skips.values.count; i++) {
        for (const char *rest = skips.values.items[i]; *rest; rest += *rest == ',') {
            int length = static_cast<int>(strcspn(rest, ","));
            const char *problem =
                skip_stretch(&unit->arena, mir_format(&unit->arena, "%.*s", length, rest));
            /* The environment serves every compiler of a build, and not all have every pass. */
            if (problem && !skips.from_environment)
                return problem;
            rest += length;
        }
    }
    return choose_first_pass(&unit->arena,
                             unit->settings.from ? unit->settings.from : MIR_DEFAULT_FROM);
}

bool is_in_range(const opt_pass *pass)
{
    return !mir_map_get(&early_passes, reinterpret_cast<uintptr_t>(pass)).number;
}

bool is_skipped_pass(const opt_pass *pass)
{
    return mir_map_get(&skipped_passes, reinterpret_cast<uintptr_t>(pass)).number;
}
