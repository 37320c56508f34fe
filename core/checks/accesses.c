/* SPDX-License-Identifier: GPL-3.0-or-later */
/* frame-bounds: where each access to the stack lies. */
#include <inttypes.h>

#include "core/checks/exits.h"
#include "core/checks/stack_balance.h"
#include "core/ir/notes.h"

/* How far an access reaches beyond the top of the stack. */
static int64_t overreach(const mir_function *function, const mir_stack_access *access)
{
    if (access->address.kind != MIR_TRACKED_STACK ||
        access->address.base != access->stack_pointer.base ||
        (access->mem->access->flags & MIR_ACCESS_OUTSIDE) ||
        access->mem->mode->kind == MIR_MODE_BLOCK)
        return 0;
    mir_tracked top = mir_tracked_plus(access->stack_pointer, function->abi.stack_bias);
    if (function->machine->stack_grows_up)
        return mir_tracked_distance(mir_tracked_plus(access->address, access->mem->mode->size),
                                    top);
    return mir_tracked_distance(top, access->address);
}

/* Whether the compiler put data there. The source may take a pointer anywhere, and probes go beyond
 * the stack on purpose. */
static bool is_in_frame_object(const mir_stack_access *access)
{
    const mir_access *facts = access->mem->access;
    if (mir_insn_note(access->insn, MIR_NOTE_STACK_CHECK) ||
        ((facts->flags & MIR_ACCESS_VOLATILE) && !facts->object))
        return false;
    return (facts->flags & (MIR_ACCESS_SPILL | MIR_ACCESS_SAVE)) ||
           (facts->object && (facts->flags & MIR_ACCESS_OFFSET_KNOWN)) ||
           (access->insn->flags & (MIR_INSN_EPILOGUE | MIR_INSN_FRAME_RELATED));
}

void mir_check_frame_bounds(const mir_inspection *inspection)
{
    const mir_frame_track *track = mir_frame_for(inspection, MIR_CHECK_FRAME_BOUNDS);
    if (!track)
        return;
    const mir_function *function = inspection->function;
    for (uint32_t b = 0; b < function->block_count; b++) {
        for (uint32_t a = track->blocks[b].first_access; a < track->blocks[b].access_end; a++) {
            const mir_stack_access *access = &track->accesses.items[a];
            int64_t distance = overreach(function, access);
            if (distance <= (int64_t)function->abi.red_zone || !is_in_frame_object(access))
                continue;
            mir_report(inspection->findings, MIR_CHECK_FRAME_BOUNDS, b, access->insn,
                       "%s %" PRId64 " bytes beyond the stack pointer, where a signal handler may "
                       "write (the red zone is %" PRIu32 " bytes)",
                       access->stores ? "stores" : "loads from", distance, function->abi.red_zone);
            return;
        }
    }
}
