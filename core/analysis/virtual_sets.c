/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/analysis/virtual_sets.h"

static const mir_virtual_group empty_group = {{0}, 0};

mir_lanes mir_lanes_in_set(const mir_virtual_set *set, uint32_t reg)
{
    uint32_t low = 0;
    for (uint32_t high = set->count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (set->groups[middle]->index < reg / MIR_GROUP_SIZE)
            low = middle + 1;
        else
            high = middle;
    }
    return low < set->count && set->groups[low]->index == reg / MIR_GROUP_SIZE
               ? set->groups[low]->lanes[reg % MIR_GROUP_SIZE]
               : 0;
}

static mir_strip excess_at(const mir_virtual_group *group, const mir_virtual_group *other,
                           unsigned first)
{
    return mir_strip_at(group->lanes + first) & ~mir_strip_at(other->lanes + first);
}

/* Whether `group` has lanes that `other` lacks. */
static bool exceeds(const mir_virtual_group *group, const mir_virtual_group *other)
{
    mir_strip excess = {0};
    for (unsigned first = 0; first < MIR_GROUP_SIZE; first += MIR_STRIP)
        excess |= excess_at(group, other, first);
    return mir_any_in_strip(excess);
}

/* The group of `set` with this index, or null. Indices are asked for in rising order. */
static const mir_virtual_group *seek(const mir_virtual_set *set, uint32_t *next, uint32_t index)
{
    while (*next < set->count && set->groups[*next]->index < index)
        ++*next;
    return *next < set->count && set->groups[*next]->index == index ? set->groups[*next] : NULL;
}

bool mir_open_next_group(mir_set_cursor *cursor)
{
    if (cursor->next_group == cursor->set->count)
        return false;
    const mir_virtual_group *group = cursor->set->groups[cursor->next_group++];
    const mir_virtual_group *other =
        cursor->except ? seek(cursor->except, &cursor->next_excepted, group->index) : NULL;
    for (unsigned first = 0; first < MIR_GROUP_SIZE; first += MIR_STRIP) {
        mir_strip excess = excess_at(group, other ? other : &empty_group, first);
        if (mir_any_in_strip(excess))
            cursor->pending |= (uint64_t)mir_members_of_strip(excess) << first;
    }
    return true;
}

mir_set_builder mir_new_set_builder(mir_arena *arena, uint32_t register_limit)
{
    uint32_t count = register_limit / MIR_GROUP_SIZE + 1;
    mir_set_builder builder = {.word_count = count / 64 + 1};
    builder.groups = MIR_NEW(arena, const mir_virtual_group *, count);
    builder.own = MIR_NEW_RAW(arena, mir_virtual_group, count);
    builder.filled = MIR_NEW(arena, uint64_t, builder.word_count);
    builder.listed = MIR_NEW_RAW(arena, const mir_virtual_group *, count);
    return builder;
}

static void put_group(mir_set_builder *builder, const mir_virtual_group *group)
{
    builder->groups[group->index] = group;
    builder->filled[group->index / 64] |= (uint64_t)1 << group->index % 64;
}

static mir_virtual_group *own_group(mir_set_builder *builder, uint32_t index)
{
    mir_virtual_group *own = &builder->own[index];
    if (builder->groups[index] != own) {
        *own = builder->groups[index] ? *builder->groups[index] : empty_group;
        own->index = index;
        put_group(builder, own);
    }
    return own;
}

void mir_unite_set(mir_set_builder *builder, const mir_virtual_set *set)
{
    for (uint32_t i = 0; i < set->count; i++) {
        const mir_virtual_group *group = set->groups[i];
        const mir_virtual_group *present = builder->groups[group->index];
        if (!present || present == group || !exceeds(present, group))
            put_group(builder, group);
        else if (exceeds(group, present))
            mir_unite_rows(own_group(builder, group->index)->lanes, group->lanes, MIR_GROUP_SIZE);
    }
}

void mir_change_lanes(mir_set_builder *builder, uint32_t reg, mir_lanes removed, mir_lanes added)
{
    const mir_virtual_group *present = builder->groups[reg / MIR_GROUP_SIZE];
    mir_lanes before = present ? present->lanes[reg % MIR_GROUP_SIZE] : 0;
    mir_lanes after = (before & ~removed) | added;
    if (after != before)
        own_group(builder, reg / MIR_GROUP_SIZE)->lanes[reg % MIR_GROUP_SIZE] = after;
}

/* A lasting group with the same lanes, or null if there are none. `earlier` may be null. */
static const mir_virtual_group *lasting_group(mir_arena *arena, const mir_set_builder *builder,
                                              const mir_virtual_group *group,
                                              const mir_virtual_group *earlier)
{
    if (earlier && (earlier == group || memcmp(earlier->lanes, group->lanes, MIR_GROUP_SIZE) == 0))
        return earlier;
    if (group != &builder->own[group->index])
        return group;
    return exceeds(group, &empty_group) ? MIR_COPY(arena, mir_virtual_group, group, 1) : NULL;
}

bool mir_finish_set(mir_arena *arena, mir_set_builder *builder, mir_virtual_set *set)
{
    uint32_t count = 0;
    uint32_t next = 0;
    bool changed = false;
    for (uint32_t word = 0; word < builder->word_count; word++) {
        for (uint64_t *bits = &builder->filled[word]; *bits; *bits &= *bits - 1) {
            uint32_t index = word * 64 + (uint32_t)__builtin_ctzll(*bits);
            const mir_virtual_group *earlier = seek(set, &next, index);
            const mir_virtual_group *group =
                lasting_group(arena, builder, builder->groups[index], earlier);
            builder->groups[index] = NULL;
            changed |= group != earlier;
            if (group)
                builder->listed[count++] = group;
        }
    }
    if (!changed && count == set->count)
        return false;
    if (count > set->count)
        set->groups = MIR_NEW_RAW(arena, const mir_virtual_group *, count);
    for (set->count = 0; set->count < count; set->count++)
        set->groups[set->count] = builder->listed[set->count];
    return true;
}
