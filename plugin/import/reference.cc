/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Describes a MEM_EXPR: its base, its access path and its points-to set. Nothing here may create an
   alias set or a type, since their numbers can affect the code. */
#include "plugin/import/state.h"

#include "alias.h"
#include "gimple.h"
#include "gimple-ssa.h"
#include "ssa.h"
#include "tree-dfa.h"

namespace
{

/* Far enough below MIR_OPEN_ENDED that the sums along a path cannot overflow. */
const int64_t MOST_BITS = int64_t{1} << 56;

/* An access starts between `start` and `start` + `slack` bits into something. */
struct bit_place {
    int64_t start, slack;
};

struct reference_draft {
    mir_reference reference;
    alias_set_type alias_set; /* Of the access. */
    /* The expression, then what it is a part of, and so on. The last is the root. */
    tree parts[MIR_MAX_PATH];
    unsigned part_count;
    int64_t offset;  /* Of the access in the expression, in bits. */
    uint32_t size;   /* The bytes of the access if known, or else of the expression, or 0. */
    bit_place whole; /* Of the access in the root, as GCC bounds it. */
    mir_level path[MIR_MAX_PATH];
    uint32_t variables[MIR_MAX_POINTS_TO];
};

bool read_constant(const_tree value, int64_t *number)
{
    poly_int64 poly;
    if (!value || !poly_int_tree_p(value, &poly))
        return false;
    *number = evaluate(poly);
    return *number > -MOST_BITS && *number < MOST_BITS;
}

/* 0 if unknown. */
uint32_t bytes_in_type(const_tree type)
{
    int64_t size = 0;
    return read_constant(TYPE_SIZE_UNIT(type), &size) && size > 0 && size <= UINT32_MAX ? size : 0;
}

bool is_memory_reference(const_tree expr)
{
    return TREE_CODE(expr) == MEM_REF || TREE_CODE(expr) == TARGET_MEM_REF;
}

mir_range range_in_bytes(bit_place place, uint32_t size)
{
    bool is_open = place.slack >= MOST_BITS || !size;
    return {place.start >> LOG2_BITS_PER_UNIT,
            is_open ? MIR_OPEN_ENDED
                    : static_cast<uint64_t>(CEIL(place.slack, BITS_PER_UNIT)) + size};
}

/* Types. */

tree canonical_type(tree type)
{
    type = TYPE_MAIN_VARIANT(type);
    return TYPE_STRUCTURAL_EQUALITY_P(type) ? type : TYPE_CANONICAL(type);
}

tree element_type(tree type)
{
    while (TREE_CODE(type) == ARRAY_TYPE || VECTOR_TYPE_P(type))
        type = TREE_TYPE(type);
    return type;
}

/* What get_alias_set would say, or -1 if it has not recorded that. */
alias_set_type existing_alias_set(tree type)
{
    type = TYPE_MAIN_VARIANT(type);
    if (VOID_TYPE_P(type) || (AGGREGATE_TYPE_P(type) && TYPE_TYPELESS_STORAGE(type)) ||
        (RECORD_OR_UNION_TYPE_P(type) && TYPE_STRUCTURAL_EQUALITY_P(type)))
        return 0;
    type = canonical_type(type);
    if (TYPE_ALIAS_SET_KNOWN_P(type))
        return TYPE_ALIAS_SET(type);
    if (VECTOR_TYPE_P(type) || (TREE_CODE(type) == ARRAY_TYPE && !TYPE_NONALIASED_COMPONENT(type)))
        return existing_alias_set(TREE_TYPE(type));
    return COMPLETE_TYPE_P(type) ? -1 : 0;
}

/* The type that the root is accessed as, for the purposes of aliasing. */
tree alias_type(tree root)
{
    return is_memory_reference(root) ? TREE_TYPE(TREE_TYPE(TREE_OPERAND(root, 1)))
                                     : TREE_TYPE(root);
}

void describe_root_type(reference_draft &draft, tree root)
{
    if (is_memory_reference(root) && TYPE_REF_CAN_ALIAS_ALL(TREE_TYPE(TREE_OPERAND(root, 1))))
        return;
    tree type = alias_type(root);
    alias_set_type set = existing_alias_set(type);
    /* Front ends keep the sets of some scalars to themselves, but such a root has no other set. */
    if (set < 0 && (draft.part_count == 1 || !AGGREGATE_TYPE_P(element_type(type))))
        set = draft.alias_set;
    if (set < 0) {
        draft.reference.flags |= MIR_REFERENCE_PARTIAL;
        return;
    }
    import_alias_set(set);
    draft.reference.base_alias_set = set;
    if (draft.reference.pointer && TREE_CODE(type) != UNION_TYPE &&
        TREE_CODE(type) != QUAL_UNION_TYPE)
        draft.reference.pointee_size = bytes_in_type(type);
}

/* The access path. */

bool constant_element_position(tree part, int64_t *bits)
{
    const_tree array = TREE_TYPE(TREE_OPERAND(part, 0));
    const_tree low = TREE_OPERAND(part, 2);
    if (!low && TYPE_DOMAIN(array))
        low = TYPE_MIN_VALUE(TYPE_DOMAIN(array));
    int64_t index = 0;
    int64_t first = 0;
    int64_t stride = 0;
    return read_constant(TREE_OPERAND(part, 1), &index) && (!low || read_constant(low, &first)) &&
           read_constant(TYPE_SIZE(TREE_TYPE(array)), &stride) &&
           !__builtin_mul_overflow(index - first, stride, bits) && *bits > -MOST_BITS &&
           *bits < MOST_BITS;
}

/* Where `part` starts in its operand, if that is constant. */
bool constant_position(tree part, int64_t *bits)
{
    int64_t bytes = 0;
    *bits = 0;
    switch (TREE_CODE(part)) {
    case COMPONENT_REF:
        if (!read_constant(DECL_FIELD_OFFSET(TREE_OPERAND(part, 1)), &bytes) ||
            !read_constant(DECL_FIELD_BIT_OFFSET(TREE_OPERAND(part, 1)), bits))
            return false;
        *bits += bytes * BITS_PER_UNIT;
        return true;
    case ARRAY_REF:
    case ARRAY_RANGE_REF:
        return constant_element_position(part, bits);
    case BIT_FIELD_REF:
        return read_constant(TREE_OPERAND(part, 2), bits);
    case IMAGPART_EXPR:
        return read_constant(TYPE_SIZE(TREE_TYPE(part)), bits);
    default:
        return true;
    }
}

/* How far a part with no constant position may be from the start of its operand. */
int64_t room_around(tree part)
{
    int64_t outer = 0;
    int64_t inner = 0;
    bool known = read_constant(TYPE_SIZE(TREE_TYPE(TREE_OPERAND(part, 0))), &outer) &&
                 read_constant(TYPE_SIZE(TREE_TYPE(part)), &inner) && outer >= inner;
    return known ? outer - inner : MOST_BITS;
}

/* Fills in where the access lies in each part. GCC's own bounds serve for the parts outside every
   variable index, since they allow for flexible arrays and for the ranges of the indices. */
void place_in_parts(const reference_draft &draft, bit_place (&places)[MIR_MAX_PATH])
{
    places[0] = {draft.offset, 0};
    unsigned outermost_variable = 0;
    for (unsigned i = 1; i < draft.part_count; i++) {
        int64_t position = 0;
        places[i] = places[i - 1];
        if (constant_position(draft.parts[i - 1], &position)) {
            places[i].start += position;
        } else {
            places[i].slack += room_around(draft.parts[i - 1]);
            outermost_variable = i;
        }
    }
    int64_t shift = draft.whole.start - places[draft.part_count - 1].start;
    for (unsigned i = outermost_variable; i && i < draft.part_count; i++)
        places[i] = {places[i].start + shift, draft.whole.slack};
}

/* Whether the type of `part` says less about the memory than that of its operand. */
bool ends_typed_path(const_tree part)
{
    const_tree outer = TREE_TYPE(TREE_OPERAND(part, 0));
    switch (TREE_CODE(part)) {
    case COMPONENT_REF:
        return DECL_NONADDRESSABLE_P(TREE_OPERAND(part, 1)) || TREE_CODE(outer) == UNION_TYPE;
    case ARRAY_REF:
        return TYPE_NONALIASED_COMPONENT(outer);
    default:
        return TREE_CODE(part) == VIEW_CONVERT_EXPR;
    }
}

mir_level describe_level(tree type, mir_range within, bool punned)
{
    mir_level level = {};
    bool is_array = TREE_CODE(type) == ARRAY_TYPE;
    uint32_t size = bytes_in_type(type);
    level.type = is_array && !size ? 0 : TYPE_UID(canonical_type(type)) + 1;
    level.flags = (is_array ? MIR_LEVEL_ARRAY : 0) | (punned ? MIR_LEVEL_PUNNED : 0);
    level.alias_set = MAX(existing_alias_set(type), 0);
    level.size = bytes_in_type(element_type(type));
    level.within = within;
    return level;
}

void describe_path(reference_draft &draft, tree root)
{
    bit_place places[MIR_MAX_PATH];
    place_in_parts(draft, places);
    mir_reference &reference = draft.reference;
    bool punned = canonical_type(TREE_TYPE(root)) != canonical_type(alias_type(root));
    for (unsigned i = draft.part_count; i--;) {
        tree part = draft.parts[i];
        /* Slices of one type may overlap in part, which levels do not. */
        bool is_slice = TREE_CODE(part) == BIT_FIELD_REF || TREE_CODE(part) == ARRAY_RANGE_REF;
        bool was_punned = punned;
        punned = punned || is_slice || (part != root && ends_typed_path(part));
        /* The typed path ends at an object that the access may run beyond, by a flexible array. */
        if (punned && !was_punned) {
            mir_level &last = draft.path[reference.depth - 1];
            if (mir_range_end(last.within) > bytes_in_type(TREE_TYPE(draft.parts[i + 1])))
                last.size = 0;
        }
        if (is_slice)
            return;
        draft.path[reference.depth++] =
            describe_level(TREE_TYPE(part), range_in_bytes(places[i], draft.size), punned);
    }
}

/* Points-to sets. */

void describe_declared_base(reference_draft &draft, tree decl)
{
    mir_reference &reference = draft.reference;
    if (is_global_var(decl))
        reference.flags |= MIR_REFERENCE_OFF_FRAME;
    if (!may_be_aliased(decl)) {
        reference.flags |= MIR_REFERENCE_UNALIASED;
        return;
    }
    pt_solution unit_escaped = {};
    unit_escaped.ipa_escaped = 1;
    bool escaped = pt_solution_includes(&cfun->gimple_df->escaped, decl);
    reference.flags |=
        MIR_POINTS_TO | (is_global_var(decl) ? MIR_POINTS_TO_SOME_NONLOCAL : 0) |
        (escaped ? MIR_POINTS_TO_SOME_ESCAPED : 0) |
        (flag_ipa_pta && pt_solution_includes(&unit_escaped, decl) ? MIR_POINTS_TO_SOME_UNIT_ESCAPED
                                                                   : 0);
    draft.variables[reference.variable_count++] = DECL_PT_UID(decl) + 1;
}

/* False if there are too many. */
bool list_variables(reference_draft &draft, const_bitmap variables)
{
    unsigned uid = 0;
    bitmap_iterator cursor;
    EXECUTE_IF_SET_IN_BITMAP(variables, 0, uid, cursor)
    {
        if (draft.reference.variable_count == MIR_MAX_POINTS_TO)
            return false;
        draft.variables[draft.reference.variable_count++] = uid + 1;
    }
    return true;
}

void describe_pointer_base(reference_draft &draft, tree pointer)
{
    mir_reference &reference = draft.reference;
    if (SSA_NAME_POINTS_TO_READONLY_MEMORY(pointer))
        reference.flags |= MIR_REFERENCE_CONSTANT;
    ptr_info_def *info = SSA_NAME_PTR_INFO(pointer);
    if (!info || info->pt.anything)
        return;
    pt_solution &set = info->pt;
    if ((set.ipa_escaped && !flag_ipa_pta) || (set.vars && !list_variables(draft, set.vars))) {
        reference.variable_count = 0;
        reference.flags |= MIR_REFERENCE_PARTIAL;
        return;
    }
    pt_solution unit_escaped = {};
    unit_escaped.ipa_escaped = 1;
    reference.flags |= MIR_POINTS_TO | (set.nonlocal ? MIR_POINTS_TO_NONLOCAL : 0) |
                       (set.escaped ? MIR_POINTS_TO_ESCAPED : 0) |
                       (set.ipa_escaped ? MIR_POINTS_TO_UNIT_ESCAPED : 0) |
                       (set.vars_contains_nonlocal ? MIR_POINTS_TO_SOME_NONLOCAL : 0) |
                       (set.vars_contains_escaped ? MIR_POINTS_TO_SOME_ESCAPED : 0) |
                       (flag_ipa_pta && pt_solutions_intersect(&unit_escaped, &set)
                            ? MIR_POINTS_TO_SOME_UNIT_ESCAPED
                            : 0);
    /* GCC counts as nonlocal what va_arg and __builtin_frame_address reach in this frame. */
    if (set.nonlocal && !set.escaped && !set.ipa_escaped && !reference.variable_count &&
        !cfun->stdarg && !crtl->accesses_prior_frames)
        reference.flags |= MIR_REFERENCE_OFF_FRAME;
}

/* False if `base` is neither a variable nor what a pointer points to. */
bool describe_base(reference_draft &draft, tree base)
{
    if (TREE_CODE(base) == CONST_DECL) {
        draft.reference.flags |= MIR_REFERENCE_CONSTANT | MIR_REFERENCE_OFF_FRAME;
    } else if (VAR_P(base) || TREE_CODE(base) == PARM_DECL || TREE_CODE(base) == RESULT_DECL) {
        describe_declared_base(draft, base);
    } else {
        tree pointer = is_memory_reference(base) ? TREE_OPERAND(base, 0) : NULL_TREE;
        if (!pointer || TREE_CODE(pointer) != SSA_NAME)
            return false;
        draft.reference.pointer = SSA_NAME_VERSION(pointer) + 1;
        /* An SSA name that GCC has released keeps neither its type nor its points-to set. */
        if (TREE_TYPE(pointer) && POINTER_TYPE_P(TREE_TYPE(pointer)))
            describe_pointer_base(draft, pointer);
        else
            draft.reference.flags |= MIR_REFERENCE_PARTIAL;
    }
    return true;
}

/* The whole expression. */

/* Returns the root. `part_count` is left at 0 if there are too many parts. */
tree list_parts(reference_draft &draft, tree expr)
{
    unsigned count = 0;
    for (;; expr = TREE_OPERAND(expr, 0)) {
        if (count < MIR_MAX_PATH)
            draft.parts[count] = expr;
        count++;
        if (!handled_component_p(expr))
            break;
    }
    draft.part_count = count <= MIR_MAX_PATH ? count : 0;
    return expr;
}

/* What get_ref_base_and_extent says, in bits. A size of -1 is unknown. */
struct expression_extent {
    tree base;
    int64_t offset, size, max_size;
};

expression_extent extent_of(tree expr)
{
    poly_int64 offset;
    poly_int64 size;
    poly_int64 max_size;
    bool reversed = false;
    tree base = get_ref_base_and_extent(expr, &offset, &size, &max_size, &reversed);
    return {base, evaluate(offset), evaluate(size), evaluate(max_size)};
}

/* Finds where the access lies in its base and in its root. False if it leaves its expression, as
   one to a bit field or to several fields does, so that the types on the path are not its own. */
bool locate(reference_draft &draft, const mem_attrs *attributes, expression_extent extent,
            tree root)
{
    bool is_refined = attributes->offset_known_p && attributes->size_known_p;
    int64_t size = is_refined ? evaluate(attributes->size) : extent.size / BITS_PER_UNIT;
    int64_t offset = is_refined ? evaluate(attributes->offset) : 0;
    int64_t shift = 0;
    if (is_memory_reference(root))
        shift = evaluate(mem_ref_offset(root).force_shwi());
    for (int64_t number : {size, offset, shift, extent.offset})
        if (number <= -MOST_BITS || number >= MOST_BITS) {
            draft.reference.flags |= MIR_REFERENCE_PARTIAL;
            return false;
        }
    shift *= BITS_PER_UNIT;
    draft.offset = offset * BITS_PER_UNIT;
    bit_place place = {extent.offset + draft.offset, MOST_BITS};
    if (extent.max_size >= 0 && extent.max_size < MOST_BITS)
        place.slack = extent.max_size - MAX(extent.size, 0);
    mir_reference &reference = draft.reference;
    draft.size = size > 0 && size <= UINT32_MAX ? size : 0;
    reference.size = is_refined ? draft.size : 0;
    draft.whole = {place.start - (reference.pointer ? 0 : shift), place.slack};
    place.start += reference.pointer ? shift : 0;
    if (!reference.pointer || TREE_CODE(root) == MEM_REF)
        reference.within = range_in_bytes(place, draft.size);
    int64_t end = draft.offset + size * BITS_PER_UNIT;
    if (offset >= 0 && (extent.size < 0 || end <= extent.size))
        return true;
    if (offset >= 0 && (extent.max_size < 0 || end <= extent.max_size))
        reference.flags |= MIR_REFERENCE_PARTIAL;
    return false;
}

} // namespace

const mir_reference *import_reference(const mem_attrs *attributes)
{
    expression_extent extent = extent_of(attributes->expr);
    reference_draft draft;
    mir_reference &reference = draft.reference;
    reference = {};
    draft.alias_set = flag_strict_aliasing ? attributes->alias : 0;
    if (!extent.base || !cfun->gimple_df || !describe_base(draft, extent.base))
        return nullptr;
    tree root = list_parts(draft, attributes->expr);
    if (is_memory_reference(root) && MR_DEPENDENCE_CLIQUE(root)) {
        reference.clique = MR_DEPENDENCE_CLIQUE(root);
        reference.restrict_base = MR_DEPENDENCE_BASE(root);
    }
    if (!draft.part_count)
        reference.flags |= MIR_REFERENCE_PARTIAL;
    if (locate(draft, attributes, extent, root) && draft.part_count) {
        if (draft.alias_set > 0)
            describe_root_type(draft, root);
        if (reference.base_alias_set || !reference.pointer)
            describe_path(draft, root);
    }
    reference.path = draft.path;
    reference.variables = draft.variables;
    return mir_intern_reference(&importer.pool->arena, &importer.pool->references, &reference);
}
