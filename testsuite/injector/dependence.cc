/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What ties one instruction to another. */
#include "testsuite/injector/injector.h"

#include "alias.h"

bool is_movable(rtx_insn *insn)
{
    return is_plain(insn) && !can_throw_internal(insn);
}

bool disturbs(rtx_insn *writer, rtx_insn *other)
{
    for (part each : parts_of(other))
        if (REG_P(*each.where) && reg_set_p(*each.where, writer))
            return true;
    return false;
}

bool share_registers(rtx_insn *first, rtx_insn *second)
{
    return disturbs(first, second) || disturbs(second, first);
}

static bool may_overlap(rtx first, rtx second)
{
    poly_int64 first_offset, second_offset;
    if (rtx_equal_p(strip_offset(XEXP(first, 0), &first_offset),
                    strip_offset(XEXP(second, 0), &second_offset)))
        return ranges_maybe_overlap_p(first_offset, GET_MODE_SIZE(GET_MODE(first)), second_offset,
                                      GET_MODE_SIZE(GET_MODE(second)));
    return alias_sets_conflict_p(MEM_ALIAS_SET(first), MEM_ALIAS_SET(second)) &&
           !nonoverlapping_memrefs_p(first, second, false);
}

bool share_memory(rtx_insn *first, rtx_insn *second)
{
    for (part one : parts_of(first))
        for (part other : MEM_P(*one.where) ? parts_of(second) : std::vector<part>())
            if (MEM_P(*other.where) && (one.written || other.written) &&
                may_overlap(*one.where, *other.where))
                return true;
    return false;
}
