/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/memory/disjoint.h"

#include "core/memory/premises.h"

enum { BOUND_DEPTH = 4 };

/* The bytes that an access may reach, as seen from a simpler base. That takes out an index whose
   high bits are zero, or a rounding down to an alignment. */
static mir_extent widened(mir_extent extent)
{
    for (int depth = 0; extent.base && depth < BOUND_DEPTH; depth++) {
        const mir_term *base = extent.base;
        const mir_term *rounded = mir_rounded_by_shifts(base);
        if (rounded && !(base->args[1]->number >> 24)) {
            uint64_t below = base->args[1]->number - 1;
            extent = mir_subextent(mir_extent_at(rounded, 0), extent.range.start - (int64_t)below,
                                   extent.range.size + below);
            continue;
        }
        if (base->op != MIR_TERM_ADD && base->op != MIR_TERM_AND)
            break;
        uint64_t mask = mir_mask(base->width);
        uint64_t bounds[] = {~mir_known_zeros(base->args[0]) & mask,
                             ~mir_known_zeros(base->args[1]) & mask};
        unsigned kept = bounds[0] < bounds[1];
        uint64_t slack = bounds[!kept];
        if (base->op == MIR_TERM_AND) {
            kept = 0;
            slack = mir_is_constant(base->args[1]) ? ~base->args[1]->number & mask : mask;
        }
        if (slack >> 24)
            break;
        mir_extent inner = mir_extent_at(base->args[kept], 0);
        int64_t offset = extent.range.start - (base->op == MIR_TERM_AND ? (int64_t)slack : 0);
        extent = mir_subextent(inner, offset, extent.range.size + slack);
    }
    return extent;
}

static bool names_object(const mir_logged_access *premises)
{
    return premises && premises->mem->access->object;
}

static bool may_alias_another(const mir_space *space, const mir_term *symbol)
{
    const mir_symbol_facts *facts = mir_facts_of(space, symbol);
    return facts && (facts->flags & MIR_SYMBOL_MAY_ALIAS);
}

/* One end of a question. */
typedef struct operand {
    mir_extent extent;
    const mir_logged_access *premises;
    const mir_term *root;
    bool in_frame; /* At a constant offset. */
    bool is_push;
} operand;

/* A symbol plus an unknown integer need not stay in that symbol's object. */
static bool stays_in_symbol(const operand *access)
{
    return mir_is_symbol(access->root) &&
           (widened(access->extent).base == access->root || names_object(access->premises) ||
            ((const mir_expr *)access->root->origin)->code == MIR_LABEL);
}

static bool points_into_frame(const operand *access)
{
    return access->root && (access->root->traits & MIR_TRAIT_FRAME) &&
           access->root->source != MIR_SOURCE_ARGUMENT;
}

static bool name_one_object(const operand *a, const operand *b)
{
    return names_object(a->premises) && b->premises &&
           a->premises->mem->access->object == b->premises->mem->access->object;
}

/* The stack and frame pointers address different parts of the frame, such as the variables and the
   outgoing arguments, unless the accesses say that they are the same part. */
static bool frame_parts_differ(const operand *a, const operand *b)
{
    return !name_one_object(a, b) &&
           !(a->premises && b->premises &&
             (a->premises->mem->access->flags & b->premises->mem->access->flags & MIR_ACCESS_SAVE));
}

static bool objects_differ(const mir_space *space, const operand *a, const operand *b)
{
    if (a->in_frame && b->in_frame)
        return frame_parts_differ(a, b);
    /* Slots are addressed only at constant offsets. Variadic arguments are saved in no slot. */
    if (a->premises && mir_is_slot_access(a->premises) && (a->in_frame || !space->knows_frame))
        return !(b->premises && mir_is_slot_access(b->premises)) &&
               !(points_into_frame(b) && a->premises->writes && !names_object(b->premises) &&
                 !(a->premises->mem->access->flags & (MIR_ACCESS_SPILL | MIR_ACCESS_SAVE)));
    if (points_into_frame(a)) {
        bool outside = !b->extent.base || !(b->extent.base->traits & MIR_TRAIT_FRAME);
        bool fixed = !b->extent.base || !(b->extent.base->traits & MIR_TRAIT_VARYING);
        return stays_in_symbol(b) ||
               (outside &&
                (fixed || b->root || a->is_push || mir_bytes_are_private(space, a->extent))) ||
               (b->premises &&
                mir_premises_exclude_frame(space->functions[MIR_OLD], b->premises->mem));
    }
    if (!stays_in_symbol(a))
        return false;
    /* A label names a table in the code, which nothing writes. */
    if (((const mir_expr *)a->root->origin)->code == MIR_LABEL || !b->extent.base)
        return true;
    return stays_in_symbol(b) && a->root != b->root && !name_one_object(a, b) &&
           !(may_alias_another(space, a->root) && may_alias_another(space, b->root));
}

bool mir_separated(const mir_space *space, const mir_logged_access *a, const mir_logged_access *b)
{
    if (a->index > b->index)
        return mir_separated(space, b, a);
    if (mir_map_get(&space->apart, (uint64_t)a->insn->uid << 32 | b->insn->uid).number)
        return true;
    /* A block is not copied onto part of itself, unless the insn's addresses say so. */
    if (a->insn == b->insn && b->index == a->index + 1 && !a->writes && b->writes &&
        b->mem->mode->kind == MIR_MODE_BLOCK && a->mem->mode == b->mem->mode &&
        a->extent.base != b->extent.base)
        return true;
    mir_access_pair pair = {a->mem, b->mem, a->writes, b->writes};
    return mir_premises_separate(space->functions[MIR_OLD], pair);
}

/* Nothing has the address of an argument that is being pushed. */
static bool is_push(const mir_space *space, const mir_logged_access *access)
{
    if (!access || !access->writes || !(access->mem->has & MIR_HAS_AUTO_MODIFY) ||
        (access->insn->flags & MIR_INSN_PROLOGUE))
        return false;
    const mir_expr *pointer = access->mem->args[0]->args[0];
    return pointer->code == MIR_REG &&
           pointer->number == space->functions[MIR_OLD]->machine->stack_pointer;
}

static operand operand_of(const mir_log *log, mir_footprint footprint)
{
    return (operand){footprint.extent, mir_premises_of(log, footprint.reference, footprint.extent),
                     mir_root_of(log->space, footprint.extent.base),
                     mir_in_frame(log->space, footprint.extent),
                     is_push(log->space, footprint.reference)};
}

static uint32_t object_of(const mir_log *log, mir_footprint footprint)
{
    const mir_logged_access *premises = mir_premises_of(log, footprint.reference, footprint.extent);
    return premises ? premises->mem->access->object : 0;
}

bool mir_bases_disjoint(const mir_log *log, mir_footprint a, mir_footprint b)
{
    const mir_space *space = log->space;
    /* A short cut for two global variables, since a block may store to thousands. */
    if (mir_is_symbol(a.extent.base) && mir_is_symbol(b.extent.base) &&
        object_of(log, a) != object_of(log, b) && !may_alias_another(space, b.extent.base))
        return true;
    operand first = operand_of(log, a);
    operand second = operand_of(log, b);
    if (objects_differ(space, &first, &second) || objects_differ(space, &second, &first))
        return true;
    if (first.premises && second.premises && mir_separated(space, first.premises, second.premises))
        return true;
    mir_extent one = widened(a.extent);
    mir_extent other = widened(b.extent);
    return one.base == other.base && !mir_ranges_overlap(one.range, other.range);
}
