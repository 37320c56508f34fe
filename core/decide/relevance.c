/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/decide/relevance.h"

enum {
    TERMS_SEARCHED = 48, /* Under one condition. */
    FACTS_SEARCHED = 1024,
    MAX_FACTS = 24,
    MAX_ATOMS = 128,
    ROUNDS = 6,
};

/* The variables, loads and opaque operations nearest to a condition, by id. */
typedef struct atoms {
    uint64_t filter; /* A Bloom filter of them. */
    unsigned count;
    uint32_t *ids;
} atoms;

static bool has_id(const uint32_t *ids, unsigned count, uint32_t id)
{
    for (unsigned i = 0; i < count; i++)
        if (ids[i] == id)
            return true;
    return false;
}

static void add_atom(atoms *set, uint32_t id)
{
    if (set->count < MAX_ATOMS && !has_id(set->ids, set->count, id)) {
        set->ids[set->count++] = id;
        set->filter |= mir_group_of(id);
    }
}

/* The state of memory under a load is left out, and so is a placed variable in its address: nearly
   all loads would have those in common. */
static atoms find_atoms(const mir_term *condition, uint32_t *ids)
{
    atoms found = {0, 0, ids};
    const mir_term *queue[TERMS_SEARCHED] = {condition};
    uint32_t queued[TERMS_SEARCHED] = {condition->id};
    bool in_address[TERMS_SEARCHED] = {false};
    for (unsigned next = 0, count = 1; next < count; next++) {
        const mir_term *term = queue[next];
        bool is_load = term->op == MIR_TERM_LOAD || term->op == MIR_TERM_LOAD_BLOCK;
        bool is_last = count + term->count > TERMS_SEARCHED;
        if (term->placed ? !in_address[next] : is_load || is_last || mir_is_input(term))
            add_atom(&found, term->id);
        /* Loads of different sizes from one address have that address in common. */
        if (is_load)
            add_atom(&found, ~term->args[1]->id);
        for (unsigned i = is_load; i < term->count && !is_last; i++) {
            if (mir_is_constant(term->args[i]) || has_id(queued, count, term->args[i]->id))
                continue;
            queue[count] = term->args[i];
            queued[count] = term->args[i]->id;
            in_address[count++] = is_load || in_address[next];
        }
    }
    return found;
}

static const atoms *atoms_of(mir_decider *decider, mir_map *cache, const mir_term *condition)
{
    const atoms *known = mir_map_get(cache, condition->id).constant;
    if (known)
        return known;
    mir_arena *arena = decider->terms->arena;
    uint32_t ids[MAX_ATOMS];
    atoms found = find_atoms(condition, ids);
    found.ids = MIR_COPY(arena, uint32_t, ids, found.count);
    known = MIR_COPY(arena, atoms, &found, 1);
    decider->work += 4 + found.count;
    return mir_map_at(arena, cache, condition->id)->constant = known;
}

/* How many atoms of `own` are in `set`. */
static unsigned common_count(const atoms *own, const atoms *set)
{
    unsigned count = 0;
    for (unsigned i = 0; i < own->count && own->filter & set->filter; i++)
        count += has_id(set->ids, set->count, own->ids[i]);
    return count;
}

static bool is_selected(const mir_conditions *selected, const mir_term *condition)
{
    for (unsigned i = 0; i < selected->count; i++)
        if (selected->terms[i] == condition)
            return true;
    return false;
}

/* The first round takes only facts that speak of nothing but the condition's own atoms. */
void mir_select_facts(mir_decider *decider, mir_map *cache, const mir_fact *path,
                      const mir_term *condition, mir_conditions *selected)
{
    selected->count = 1;
    selected->terms[0] = condition;
    uint32_t ids[MAX_ATOMS];
    atoms wanted = {0, 0, ids};
    unsigned merged = 0;
    for (unsigned round = 0; round < ROUNDS && path; round++) {
        unsigned before = wanted.count;
        for (; merged < selected->count; merged++) {
            const atoms *own = atoms_of(decider, cache, selected->terms[merged]);
            for (unsigned i = 0; i < own->count; i++)
                add_atom(&wanted, own->ids[i]);
        }
        if (round > 1 && wanted.count == before)
            return;
        unsigned searched = 0;
        for (const mir_fact *fact = path;
             fact && searched < FACTS_SEARCHED && selected->count <= MAX_FACTS;
             fact = fact->earlier, searched++) {
            const atoms *own = atoms_of(decider, cache, fact->condition);
            unsigned common = common_count(own, &wanted);
            if ((round ? common > 0 : common == own->count) &&
                !is_selected(selected, fact->condition))
                selected->terms[selected->count++] = fact->condition;
        }
        decider->work += searched / 2;
    }
}
