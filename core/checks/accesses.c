/* SPDX-License-Identifier: GPL-3.0-or-later */
/* frame-bounds and frame-align: where each access to the frame lies. */
#include <inttypes.h>

#include "core/checks/stack_balance.h"
#include "core/ir/notes.h"

/* True for an access to a variable, spill or saved register. The source's own pointers may go
   anywhere, and probes go beyond the stack on purpose. */
static bool is_in_frame_object(const mir_stack_access *access)
{
    const mir_access *facts = access->mem->access;
    if (access->address.kind != MIR_TRACKED_STACK || (facts->flags & MIR_ACCESS_OUTSIDE) ||
        access->mem->mode->kind == MIR_MODE_BLOCK ||
        mir_insn_note(access->insn, MIR_NOTE_STACK_CHECK) ||
        ((facts->flags & MIR_ACCESS_VOLATILE) && !facts->object))
        return false;
    return (facts->flags & (MIR_ACCESS_SPILL | MIR_ACCESS_SAVE)) ||
           (facts->object && (facts->flags & MIR_ACCESS_OFFSET_KNOWN)) ||
           (access->insn->flags & (MIR_INSN_EPILOGUE | MIR_INSN_FRAME_RELATED));
}

/* The most by which rounding `unrounded` down to the alignment of `rounded` can lower it. */
static int64_t most_rounded_off(const mir_function *function, mir_tracked rounded,
                                mir_tracked unrounded)
{
    uint64_t alignment = (uint64_t)1 << rounded.alignment;
    mir_congruence known = mir_congruence_of(function, unrounded, function->abi.call_alignment);
    uint64_t step = known.modulus < alignment ? known.modulus : alignment;
    return (int64_t)(alignment - step + (known.remainder - (uint64_t)rounded.offset) % step);
}

/* By how many bytes an access at `address` reaches beyond `stack_pointer`, which has its base. */
static int64_t overreach(const mir_function *function, const mir_stack_access *access,
                         mir_tracked address, mir_tracked stack_pointer)
{
    mir_tracked top = mir_tracked_plus(stack_pointer, function->abi.stack_bias);
    if (function->machine->stack_grows_up)
        return mir_tracked_distance(mir_tracked_plus(address, access->mem->mode->size), top);
    return mir_tracked_distance(top, address);
}

/* True for an address that is rounded down, and stays in bounds however much that takes off. */
static bool is_rounded_within_bounds(const mir_frame_track *track, const mir_stack_access *access)
{
    const mir_function *function = track->function;
    mir_tracked unrounded = mir_limit_of(track, access->address);
    if (access->address.origin != MIR_BASE_ALIGNED || !unrounded.kind)
        return false;
    mir_tracked top = mir_limit_from(track, access->stack_pointer, unrounded.base);
    return top.kind && overreach(function, access, unrounded, top) <=
                           (int64_t)function->abi.red_zone -
                               most_rounded_off(function, access->address, unrounded);
}

/* Returns false after a finding. After an alloca or a realignment, the access is judged as if that
   had not moved the stack pointer, which may be so. */
static bool check_bounds(const mir_inspection *inspection, const mir_frame_track *track,
                         uint32_t block, const mir_stack_access *access)
{
    const mir_function *function = inspection->function;
    mir_tracked address = access->address;
    mir_tracked top = mir_limit_from(track, access->stack_pointer, address.base);
    bool decided = top.kind == MIR_TRACKED_STACK;
    if (!decided) {
        top = access->stack_pointer;
        address = mir_limit_from(track, address, top.base);
    }
    int64_t distance = overreach(function, access, address, top);
    bool beyond = address.kind == MIR_TRACKED_STACK && distance > (int64_t)function->abi.red_zone;
    if ((decided && !beyond) || !is_in_frame_object(access))
        return true;
    if (!beyond) {
        if (!is_rounded_within_bounds(track, access))
            mir_skip_check(inspection->findings, MIR_CHECK_FRAME_BOUNDS, MIR_REASON_UNKNOWN_SLOT);
        return true;
    }
    mir_report(inspection->findings, MIR_CHECK_FRAME_BOUNDS, block, access->insn,
               "%s %" PRId64 " bytes beyond the stack pointer, where a signal handler may "
               "write (the red zone is %" PRIu32 " bytes)",
               access->stores ? "stores" : "loads from", distance, function->abi.red_zone);
    return false;
}

/* The alignment that the layout of the frame owes an access, or 0. No insn needs more than its own
   width. A misaligned offset within a variable is the source's doing. */
static uint64_t owed_alignment(const mir_function *function, const mir_stack_access *access)
{
    const mir_access *facts = access->mem->access;
    uint64_t size = access->mem->mode->size;
    uint64_t alignment = facts->align < (size & -size) ? facts->align : size & -size;
    /* A 32-bit machine whose stack is aligned only to a word needs no more for a scalar of two. */
    if (alignment == 8 && function->machine->word_size == 4 && function->abi.call_alignment == 4 &&
        access->mem->mode->kind != MIR_MODE_VECTOR)
        alignment = 4;
    if (alignment < 2 || !is_in_frame_object(access))
        return 0;
    if (facts->flags & MIR_ACCESS_SPILL)
        return alignment;
    if (facts->object)
        return (uint64_t)facts->offset % alignment == 0 ? alignment : 0;
    /* A save slot states the natural alignment of its mode, but only vectors are sure to get it. */
    return access->mem->mode->kind == MIR_MODE_VECTOR ? alignment : 0;
}

/* Returns false after a finding. */
static bool check_alignment(const mir_inspection *inspection, const mir_frame_track *track,
                            uint32_t block, const mir_stack_access *access)
{
    const mir_function *function = track->function;
    uint64_t alignment = owed_alignment(function, access);
    if (!alignment)
        return true;
    const mir_note *note = mir_function_note(function, MIR_NOTE_ENTRY_ALIGNMENT);
    bool stated = note && note->value;
    mir_congruence place =
        mir_congruence_of(function, access->address,
                          stated ? (uint64_t)note->value->number : function->abi.call_alignment);
    uint64_t excess = place.remainder % (place.modulus < alignment ? place.modulus : alignment);
    if (!excess && place.modulus >= alignment)
        return true;
    if (!excess && !(access->address.origin == MIR_BASE_ENTRY && stated)) {
        mir_skip_check(inspection->findings, MIR_CHECK_FRAME_ALIGN, MIR_REASON_UNKNOWN_ALIGNMENT);
        return true;
    }
    const char *fault =
        excess ? mir_format(inspection->scratch, "lies %" PRIu64 " bytes past a boundary", excess)
               : mir_format(inspection->scratch, "is in a frame that is aligned only to %" PRIu64,
                            place.modulus);
    mir_report(inspection->findings, MIR_CHECK_FRAME_ALIGN, block, access->insn,
               "leaves an access that must be aligned to %" PRIu64 " bytes, and %s", alignment,
               fault);
    return false;
}

static void check_accesses(const mir_inspection *inspection, mir_check_id check,
                           bool (*passes)(const mir_inspection *, const mir_frame_track *, uint32_t,
                                          const mir_stack_access *))
{
    const mir_frame_track *track = mir_frame_for(inspection, check);
    for (uint32_t b = 0; track && b < track->function->block_count; b++)
        for (uint32_t a = track->blocks[b].first_access; a < track->blocks[b].access_end; a++)
            if (!passes(inspection, track, b, &track->accesses.items[a]))
                return;
}

void mir_check_frame_bounds(const mir_inspection *inspection)
{
    check_accesses(inspection, MIR_CHECK_FRAME_BOUNDS, check_bounds);
}

void mir_check_frame_alignment(const mir_inspection *inspection)
{
    check_accesses(inspection, MIR_CHECK_FRAME_ALIGN, check_alignment);
}
