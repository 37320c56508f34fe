/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/verify/checks.h"

/* The words that checks.def uses. */
enum { OFF, ON };
enum {
    MALFORMS = MIR_TRAIT_MALFORMS,
    SYMPTOM = MIR_TRAIT_SYMPTOM,
    MISLEADS = MIR_TRAIT_MISLEADS,
    BY_MESSAGE = MIR_TRAIT_BY_MESSAGE,
};
#define EACH_INSN(function) .each_insn = (function)
#define STRUCTURE(function) .structure = (function)
#define DATAFLOW(function) .dataflow = (function)
#define ELSEWHERE() .dataflow = NULL

const mir_check mir_checks[MIR_CHECK_COUNT] = {
#define MIR_CHECK(name, id, group, needs, state, scope, traits, how, meaning)                      \
    {MIR_CHECK_##name, group, needs, (state) == ON, meaning, MIR_SCOPE_##scope, traits, how},
#include "core/findings/checks.def"
#undef MIR_CHECK
};

mir_options mir_default_options(void)
{
    mir_options options = {.lost_location = MIR_LOCATIONS_OFF};
    for (int id = 0; id < MIR_CHECK_COUNT; id++)
        if (mir_checks[id].on_by_default)
            mir_check_add(&options.enabled, (mir_check_id)id);
    return options;
}

static bool spells(const char *text, size_t length, const char *word)
{
    return strlen(word) == length && memcmp(text, word, length) == 0;
}

bool mir_switch_checks(mir_options *options, const char *name, size_t length, bool on)
{
    bool known = false;
    for (const mir_check *check = mir_checks; check < mir_checks + MIR_CHECK_COUNT; check++) {
        if (!spells(name, length, "all") && !spells(name, length, check->group) &&
            !spells(name, length, mir_check_name(check->id)))
            continue;
        known = true;
        if (on)
            mir_check_add(&options->enabled, check->id);
        else
            mir_check_remove(&options->enabled, check->id);
        if (check->id == MIR_CHECK_LOST_LOCATION && (!on || !options->lost_location))
            options->lost_location = on ? MIR_LOCATIONS_REWRITES : MIR_LOCATIONS_OFF;
    }
    return known;
}
