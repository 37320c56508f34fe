/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/hooks/passes.h"

#include "context.h"
#include "pass_manager.h"

namespace
{

struct watched_pass {
    const opt_pass *pass;
    bool skipped;
};

/* From register allocation to emission, in order. Empty unless something is to be skipped. */
MIR_LIST(watched_pass) watched;

/* Returns false once it has come to "final". */
bool list_passes(mir_arena *arena, const opt_pass *pass)
{
    for (; pass; pass = pass->next) {
        if (strcmp(pass->name, "final") == 0)
            return false;
        if (watched.count || strcmp(pass->name, "reload") == 0)
            *MIR_PUSH(arena, &watched) = {pass, false};
        if (!list_passes(arena, pass->sub))
            return false;
    }
    return true;
}

/* The index of the pass, or `watched.count`. */
unsigned find_pass(const char *name)
{
    if (strcmp(name, "ira") == 0)
        return 0;
    unsigned index = 0;
    while (index < watched.count && strcmp(pass_spelling(watched.items[index].pass), name) != 0)
        index++;
    return index;
}

const char *unknown_pass(mir_arena *arena, const char *name)
{
    const char *message = mir_format(arena, "unknown pass '%s' in skip; the valid ones are", name);
    for (unsigned i = 0; i < watched.count; i++)
        if (watched.items[i].pass->name[0] != '*')
            message = mir_format(arena, "%s %s", message, pass_spelling(watched.items[i].pass));
    return message;
}

const char *skip_stretch(mir_arena *arena, char *first_name)
{
    const char *last_name = first_name;
    if (char *dots = strstr(first_name, "..")) {
        *dots = '\0';
        last_name = dots + 2;
    }
    unsigned first = find_pass(first_name);
    unsigned last = strcmp(last_name, "final") == 0 ? watched.count - 1 : find_pass(last_name);
    if (first == watched.count || last == watched.count)
        return unknown_pass(arena, first == watched.count ? first_name : last_name);
    if (first > last)
        return mir_format(arena, "in skip, pass '%s' runs after '%s'", first_name, last_name);
    for (unsigned i = first; i <= last; i++)
        watched.items[i].skipped = true;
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

const char *choose_skipped_passes(mir_unit *unit)
{
    const mir_setting_list &skips = unit->settings.skips;
    if (skips.values.count)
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
    return nullptr;
}

bool is_skipped_pass(const opt_pass *pass)
{
    for (unsigned i = 0; i < watched.count; i++)
        if (watched.items[i].pass == pass)
            return watched.items[i].skipped;
    return false;
}
