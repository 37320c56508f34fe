/* SPDX-License-Identifier: GPL-3.0-or-later */
/* How the alias sets that a function uses contain one another. */
#include "plugin/import/state.h"

#include "alias.h"

namespace
{

void add_subset(alias_set_type outer, alias_set_type inner)
{
    mir_map_at(&importer.pool->arena, importer.alias_subsets, mir_alias_subset_key({outer, inner}))
        ->number = 1;
}

} // namespace

void import_alias_set(alias_set_type set)
{
    if (set <= 0 || mir_map_get(&importer.has_alias_set, set).number)
        return;
    if (alias_set_subset_of(0, set))
        add_subset(set, 0);
    for (unsigned i = 0; i < importer.alias_sets.count; i++) {
        alias_set_type other = importer.alias_sets.items[i];
        if (!alias_sets_conflict_p(set, other))
            continue;
        bool is_inner = alias_set_subset_of(set, other);
        if (is_inner)
            add_subset(other, set);
        if (!is_inner || alias_set_subset_of(other, set))
            add_subset(set, other);
    }
    *MIR_PUSH(&importer.pool->arena, &importer.alias_sets) = set;
    mir_map_at(&importer.pool->arena, &importer.has_alias_set, set)->number = 1;
}
