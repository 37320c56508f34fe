/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Two accesses are separate if one of these rules says so:

     1. One reads constant memory.
     2. Their bases differ: two objects, an object that a pointer cannot point to, two pointers
        with disjoint points-to sets, or two bases of one `restrict` clique.
     3. A load follows a store, and their types cannot describe the same bytes.
     4. No distance between them fits their places in the objects that they would share. Two
        objects of one type that overlap are the same object. */
#include "core/memory/premises.h"

enum {
    COMPILER_SLOT = MIR_ACCESS_SPILL | MIR_ACCESS_SAVE,
    PRIVATE = COMPILER_SLOT | MIR_ACCESS_LOCAL,
};

/* One access of a pair. */
typedef struct side {
    const mir_access *access;
    const mir_reference *reference; /* Never null. */
    mir_range within;               /* Counted from its base. */
    int64_t size;                   /* Or 0 if unknown. */
    bool writes;
} side;

static side side_of(const mir_expr *mem, bool writes)
{
    static const mir_reference unknown = {0};
    const mir_access *access = mem->access;
    side one = {access, access->reference ? access->reference : &unknown, {0, 0}, 0, writes};
    one.size = one.reference->size ? one.reference->size : mir_mem_size(mem);
    one.within = one.reference->within;
    if (!one.within.size && access->object && (access->flags & MIR_ACCESS_OFFSET_KNOWN))
        one.within = (mir_range){access->offset, one.size ? (uint64_t)one.size : MIR_OPEN_ENDED};
    return one;
}

static bool is_constant(const side *one)
{
    return (one->access->flags & MIR_ACCESS_READONLY) ||
           (one->reference->flags & MIR_REFERENCE_CONSTANT);
}

/* Rule 2. */

/* True if `a` points to all of a class of objects, and `b` to any of them. */
static bool covers_class_of(const mir_reference *a, const mir_reference *b)
{
    static const uint32_t classes[][2] = {
        {MIR_POINTS_TO_NONLOCAL, MIR_POINTS_TO_SOME_NONLOCAL},
        {MIR_POINTS_TO_ESCAPED, MIR_POINTS_TO_SOME_ESCAPED},
        {MIR_POINTS_TO_UNIT_ESCAPED, MIR_POINTS_TO_SOME_UNIT_ESCAPED},
    };
    for (size_t i = 0; i < sizeof classes / sizeof *classes; i++)
        if ((a->flags & classes[i][0]) && (b->flags & (classes[i][0] | classes[i][1])))
            return true;
    return false;
}

static bool points_to_sets_are_disjoint(const mir_reference *a, const mir_reference *b)
{
    if (!(a->flags & b->flags & MIR_POINTS_TO) || a->pointer == b->pointer ||
        covers_class_of(a, b) || covers_class_of(b, a))
        return false;
    for (uint32_t i = 0, j = 0; i < a->variable_count && j < b->variable_count;) {
        if (a->variables[i] == b->variables[j])
            return false;
        if (a->variables[i] < b->variables[j])
            i++;
        else
            j++;
    }
    return true;
}

static bool is_out_of_reach(const side *place, const side *other)
{
    if (other->access->object)
        return (place->access->flags & MIR_ACCESS_SAVE) != 0;
    if (!other->reference->pointer)
        return false;
    return (place->access->flags & PRIVATE) ||
           (place->reference->flags & MIR_REFERENCE_UNALIASED) ||
           (place->access->extent && place->access->extent < other->reference->size);
}

static bool bases_differ(const side *a, const side *b)
{
    if (a->access->object && b->access->object)
        return a->access->object != b->access->object;
    const mir_reference *x = a->reference;
    const mir_reference *y = b->reference;
    return is_out_of_reach(a, b) || is_out_of_reach(b, a) || points_to_sets_are_disjoint(x, y) ||
           (x->clique && x->clique == y->clique && x->restrict_base != y->restrict_base);
}

/* Rule 3. */

static bool has_subset(const mir_function *function, int32_t outer, int32_t inner)
{
    uint64_t key = mir_alias_subset_key((mir_alias_subset){outer, inner});
    return function->alias_subsets && mir_map_get(function->alias_subsets, key).number;
}

static bool sets_conflict(const mir_function *function, int32_t a, int32_t b)
{
    return a == b || has_subset(function, a, b) || has_subset(function, b, a);
}

static bool may_contain(const mir_function *function, int32_t outer, int32_t inner)
{
    return has_subset(function, outer, inner) || has_subset(function, outer, 0);
}

/* A store may give memory a new type, so types say only which stores a later load can see. */
static bool alias_sets_apply(const side *first, const side *second)
{
    return first->writes && !second->writes && first->access->alias_set > 0 &&
           second->access->alias_set > 0;
}

/* The types along the two paths count only if neither outermost object may hold anything. */
static bool paths_apply(const side *first, const side *second)
{
    return alias_sets_apply(first, second) && first->reference->base_alias_set &&
           second->reference->base_alias_set;
}

static uint32_t typed_depth(const mir_reference *reference)
{
    uint32_t depth = 0;
    while (depth < reference->depth && !(reference->path[depth].flags & MIR_LEVEL_PUNNED))
        depth++;
    return depth;
}

/* True if the outermost object of `inner` may be on the path of `outer`, or inside its end. */
static bool may_be_nested(const mir_function *function, const side *inner, const side *outer)
{
    int32_t set = inner->reference->base_alias_set;
    uint32_t depth = typed_depth(outer->reference);
    if (!depth || !typed_depth(inner->reference) || set == outer->access->alias_set ||
        set == outer->reference->base_alias_set)
        return true;
    for (uint32_t i = 0; i < depth; i++)
        if (outer->reference->path[i].alias_set == set)
            return true;
    uint32_t room = outer->reference->path[depth - 1].size;
    return may_contain(function, outer->access->alias_set, set) &&
           (!room || room >= inner->reference->path[0].size);
}

static bool is_too_small_for(const side *object, const side *pointer)
{
    return object->access->extent && object->access->extent < pointer->reference->pointee_size;
}

static bool types_differ(const mir_function *function, const side *first, const side *second)
{
    if (function->lacks_premises || !alias_sets_apply(first, second))
        return false;
    if (!sets_conflict(function, first->access->alias_set, second->access->alias_set))
        return true;
    if (!paths_apply(first, second) || (first->access->object && second->access->object))
        return false;
    return !sets_conflict(function, first->reference->base_alias_set,
                          second->reference->base_alias_set) ||
           is_too_small_for(first, second) || is_too_small_for(second, first) ||
           (!may_be_nested(function, first, second) && !may_be_nested(function, second, first));
}

/* Rule 4. */

/* The distances from the start of the first access to that of the second which are still open. */
typedef struct distances {
    const side *first, *second;
    int64_t least, most;
    bool inexact; /* Some of them may be impossible, for a reason that no rule here states. */
} distances;

static bool is_usable(mir_range range)
{
    const int64_t limit = (int64_t)MIR_OPEN_ENDED;
    return range.size && range.size <= MIR_OPEN_ENDED && range.start > -limit &&
           range.start < limit;
}

/* How far after the start of its range an access may start. */
static int64_t slack(mir_range range, int64_t size)
{
    return (int64_t)range.size > size ? (int64_t)range.size - (size ? size : 1) : 0;
}

/* The accesses lie in these ranges of one object. */
static void narrow(distances *open, mir_range first, mir_range second)
{
    if (!is_usable(first) || !is_usable(second))
        return;
    int64_t least = second.start - first.start - slack(first, open->first->size);
    int64_t most = second.start - first.start + slack(second, open->second->size);
    open->least = least > open->least ? least : open->least;
    open->most = most < open->most ? most : open->most;
}

/* Levels `i` and `j` of the two paths are one object, and so are the members below them for as
   long as their types agree. */
static void narrow_along_paths(distances *open, uint32_t i, uint32_t j)
{
    const mir_reference *a = open->first->reference;
    const mir_reference *b = open->second->reference;
    for (; i < a->depth && j < b->depth && a->path[i].type == b->path[j].type; i++, j++)
        narrow(open, a->path[i].within, b->path[j].within);
    /* Members of a union that differ in type may still be arrays with one stride. */
    if (i < a->depth && j < b->depth && slack(a->path[i].within, a->size) &&
        slack(b->path[j].within, b->size))
        open->inexact = true;
}

static void narrow_by_types(distances *open)
{
    const mir_reference *a = open->first->reference;
    const mir_reference *b = open->second->reference;
    uint32_t first_depth = typed_depth(a);
    uint32_t second_depth = typed_depth(b);
    for (uint32_t i = 0; i < first_depth; i++)
        for (uint32_t j = 0; j < second_depth; j++) {
            /* Two pointers to arrays may point to different elements of one longer array. */
            bool may_shift =
                (a->path[i].flags & MIR_LEVEL_ARRAY) && !i && !j && a->pointer && b->pointer;
            if (a->path[i].type && a->path[i].type == b->path[j].type && !may_shift)
                narrow_along_paths(open, i, j);
        }
}

/* True if both paths start at the same byte of the base. */
static bool paths_start_together(const mir_reference *a, const mir_reference *b)
{
    return a->depth && b->depth && is_usable(a->within) && is_usable(b->within) &&
           mir_offset_between(a->path[0].within.start, a->within.start) ==
               mir_offset_between(b->path[0].within.start, b->within.start);
}

/* The part of a declared object in which an access lies. A pointer is never before its object. */
static mir_range place_in_object(const side *one)
{
    return one->reference->pointer && one->within.size
               ? (mir_range){one->within.start, MIR_OPEN_ENDED}
               : one->within;
}

static distances overlapping_distances(const side *first, const side *second, mir_access_pair pair)
{
    int64_t first_size = mir_mem_size(pair.first);
    int64_t second_size = mir_mem_size(pair.second);
    distances open = {first, second, second_size ? 1 - second_size : INT64_MIN,
                      first_size ? first_size - 1 : INT64_MAX, false};
    bool one_object = first->access->object && second->access->object;
    if (first->access->object || second->access->object)
        narrow(&open, place_in_object(first), place_in_object(second));
    if (one_object && paths_start_together(first->reference, second->reference))
        narrow_along_paths(&open, 0, 0);
    if (!one_object && paths_apply(first, second))
        narrow_by_types(&open);
    return open;
}

static bool rules_separate(const mir_function *function, const side *first, const side *second)
{
    return (second->writes && !first->writes && is_constant(first)) ||
           (first->writes && !second->writes && is_constant(second)) ||
           bases_differ(first, second) || types_differ(function, first, second);
}

bool mir_premises_separate(const mir_function *function, mir_access_pair pair)
{
    side first = side_of(pair.first, pair.first_writes);
    side second = side_of(pair.second, pair.second_writes);
    if (first.access->alias_set < 0 || second.access->alias_set < 0)
        return false;
    if (rules_separate(function, &first, &second))
        return true;
    distances open = overlapping_distances(&first, &second, pair);
    return open.least > open.most;
}

/* False if something that is not recorded may keep the two apart. */
static bool premises_are_complete(const mir_function *function, const side *a, const side *b)
{
    if (is_constant(a) || is_constant(b) || a->access->space != b->access->space ||
        ((a->access->flags ^ b->access->flags) & PRIVATE) ||
        ((a->reference->flags | b->reference->flags) & MIR_REFERENCE_PARTIAL))
        return false;
    return !function->lacks_premises || !alias_sets_apply(a, b) ||
           a->access->alias_set == b->access->alias_set;
}

/* The bytes in which an access through a pointer would have to lie to be inside `object`. */
static mir_range whole_object(const side *one, const side *object)
{
    return one == object ? one->within : (mir_range){0, object->access->extent};
}

bool mir_premises_allow(const mir_function *function, mir_access_pair pair, int64_t distance)
{
    side first = side_of(pair.first, pair.first_writes);
    side second = side_of(pair.second, pair.second_writes);
    uint32_t align =
        first.access->align < second.access->align ? first.access->align : second.access->align;
    if (!premises_are_complete(function, &first, &second) ||
        rules_separate(function, &first, &second) || (align && distance % align) ||
        (first.size && distance >= first.size) || (second.size && distance <= -second.size))
        return false;
    distances open = overlapping_distances(&first, &second, pair);
    /* These two prove nothing: a pointer may advance in a loop, and a wide load may overhang. */
    if (first.reference->pointer && first.reference->pointer == second.reference->pointer)
        narrow(&open, first.within, second.within);
    const side *object = first.access->object ? &first : &second;
    if (first.reference->pointer || second.reference->pointer)
        narrow(&open, whole_object(&first, object), whole_object(&second, object));
    return !open.inexact && open.least <= distance && distance <= open.most;
}

bool mir_premises_exclude_frame(const mir_function *function, const mir_expr *mem)
{
    (void)function;
    side one = side_of(mem, false);
    return (one.access->flags & MIR_ACCESS_READONLY) ||
           (one.reference->flags & MIR_REFERENCE_OFF_FRAME);
}

bool mir_type_covers(const mir_function *function, const mir_expr *outer, const mir_expr *inner)
{
    int32_t own = outer->access->alias_set;
    int32_t other = inner->access->alias_set;
    return own <= 0 || own == other || may_contain(function, own, other);
}

bool mir_store_changes_type(const mir_function *function, const mir_expr *first,
                            const mir_expr *second)
{
    int32_t earlier = first->access->alias_set;
    int32_t later = second->access->alias_set;
    if (function->lacks_premises || earlier <= 0 || later <= 0 || earlier == later ||
        ((first->access->flags | second->access->flags) & COMPILER_SLOT))
        return false;
    return !may_contain(function, earlier, later);
}
