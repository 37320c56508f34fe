/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/log/ids.h"

#include <inttypes.h>

#include "core/support/map.h"

uint64_t mir_mix_text(uint64_t hash, const char *text)
{
    return mir_mix(hash, mir_hash_text(text, strlen(text)));
}

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

mir_finding_ids mir_identify_finding(const mir_finding_key *key)
{
    uint64_t architecture = mir_hash_text(key->target, strcspn(key->target, "-"));
    uint64_t kind = mir_mix_text(mir_mix_text(architecture, key->check), or_empty(key->pass));
    if (key->origin)
        kind = mir_mix_text(kind, key->origin);
    const char *file = key->file ? key->file : or_empty(key->symbol);
    const char *slash = strrchr(file, '/');
    uint64_t in_file = mir_mix_text(kind, slash ? slash + 1 : file);
    return (mir_finding_ids){.place = mir_mix(mir_mix(in_file, key->line), key->column),
                             .bug = mir_mix_text(kind, or_empty(key->pattern))};
}

const char *mir_id_text(mir_arena *arena, uint64_t id)
{
    return mir_format(arena, "%010" PRIx64, id >> 24);
}
