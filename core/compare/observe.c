/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/compare/observe.h"

#include <inttypes.h>

#include "core/compare/branch.h"
#include "core/compare/cursor.h"
#include "core/compare/order.h"
#include "core/ir/notes.h"
#include "core/values/describe.h"
#include "core/values/evaluate.h"
#include "core/values/execute.h"
#include "core/values/memory.h"

static const mir_machine *machine_of(const mir_walk *walk)
{
    return walk->world.functions[MIR_BEFORE]->machine;
}

/* Stores. */

/* The top of a version's stack, or null. */
static const mir_term *stack_top(mir_state *state)
{
    const mir_machine *machine = state->function->machine;
    if (machine->stack_pointer == MIR_NONE)
        return NULL;
    const mir_term *pointer = mir_piece(
        &state->world->terms, mir_get_register(state, machine->stack_pointer), 0,
        machine->pointer_size && machine->pointer_size < 8 ? machine->pointer_size * 8 : 64);
    return mir_offset(&state->world->terms, pointer, state->function->abi.stack_bias);
}

/* How far into the stack a cell lies: negative beyond the top, and INT64_MAX if unknown. */
static int64_t depth_of(const mir_walk *walk, const mir_term *top, const mir_cell *cell)
{
    if (!top || mir_place_of(top).base != cell->place.base)
        return INT64_MAX;
    int64_t distance = mir_distance(mir_place_of(top), cell->place);
    return machine_of(walk)->stack_grows_up ? ~distance : distance;
}

static int64_t outgoing_size(const mir_walk *walk)
{
    const mir_note *note =
        mir_function_note(walk->world.functions[MIR_BEFORE], MIR_NOTE_OUTGOING_ARGUMENTS);
    return note && note->value ? note->value->number : 0;
}

static bool is_pushed(const mir_walk *walk, const mir_cell *cell)
{
    for (uint32_t i = 0; i < cell->insn->ref_count; i++)
        if (cell->insn->refs[i].reg == machine_of(walk)->stack_pointer &&
            (cell->insn->refs[i].flags & MIR_REF_DEF))
            return true;
    return false;
}

static int64_t argument_bytes(const mir_insn *call)
{
    for (unsigned i = 0; call && i < call->effect_count; i++) {
        const mir_expr *effect = call->effects[i];
        if (effect->code == MIR_SET)
            effect = effect->args[1];
        if (effect->code == MIR_CALL && effect->args[1]->code == MIR_CONST)
            return effect->args[1]->number;
    }
    return 0;
}

static bool is_stack_argument(const mir_walk *walk, const mir_term *top, const mir_cell *cell)
{
    int64_t depth = depth_of(walk, top, cell);
    return depth >= 0 && depth != INT64_MAX && !cell->hidden &&
           (depth < outgoing_size(walk) ||
            depth < argument_bytes(walk->at.cursors[MIR_BEFORE].last));
}

/* Whether a store of the old version's can be seen. */
static bool is_visible(const mir_walk *walk, const mir_term *top, const mir_cell *cell,
                       mir_occasion occasion)
{
    const mir_world *world = &walk->world;
    if (occasion == MIR_ANYONE)
        return true;
    if (occasion == MIR_CALLING_CONST)
        return is_stack_argument(walk, top, cell) ||
               (depth_of(walk, top, cell) >= 0 && !cell->hidden && is_pushed(walk, cell));
    if (!mir_in_frame(world, cell->place))
        return !cell->hidden;
    if (cell->hidden || occasion == MIR_LEAVING)
        return false;
    if (occasion == MIR_TAIL_CALLING)
        return mir_among_arguments(world, cell->place);
    return depth_of(walk, top, cell) >= 0;
}

static void explain_store(mir_walk *walk, const mir_term *top, const mir_cell *cell, int side)
{
    mir_failure *failure = &walk->failure;
    mir_arena *arena = walk->world.arena;
    const mir_cells *others = &walk->states[!side].cells;
    bool stored = mir_any_cell(others, cell->place, mir_cell_size(cell));
    const mir_insn *insns[2];
    insns[side] = cell->insn;
    insns[!side] = stored ? others->items[mir_find_cell(others, cell->place)].insn : NULL;
    const mir_insn *call = walk->at.cursors[MIR_BEFORE].last;
    if (side == MIR_BEFORE && walk->at.cursors[MIR_BEFORE].stop == MIR_AT_EVENT && call->call &&
        (is_stack_argument(walk, top, cell) ||
         (depth_of(walk, top, cell) != INT64_MAX && is_pushed(walk, cell)))) {
        failure->check = MIR_CHECK_CALL_ARGUMENT;
        failure->message =
            mir_format(arena, "changes the stack argument at sp%+" PRId64 " of this call",
                       mir_distance(mir_place_of(top), cell->place));
        failure->culprit = cell->insn;
        return;
    }
    const char *what = side == MIR_BEFORE ? "loses the store" : "adds a store";
    failure->message = mir_format(arena, "%s to %s", stored ? "changes the value stored" : what,
                                  mir_describe(arena, machine_of(walk), cell->address));
    failure->insns[MIR_BEFORE] = insns[MIR_BEFORE];
    if (insns[MIR_AFTER])
        failure->insns[MIR_AFTER] = insns[MIR_AFTER];
}

/* The other version's store at an address that looks different, but is the same on this path. */
static const mir_cell *same_store_elsewhere(mir_walk *walk, const mir_cell *cell, int side)
{
    const mir_cells *others = &walk->states[!side].cells;
    for (unsigned i = 0; i < others->count; i++) {
        const mir_cell *other = &others->items[i];
        const mir_cell *old = side == MIR_BEFORE ? cell : other;
        const mir_cell *new = side == MIR_BEFORE ? other : cell;
        mir_disagreement unused;
        if (other->insn->uid == cell->insn->uid && other->value->width == cell->value->width &&
            mir_agree(&walk->world, mir_scalar(old->address), mir_scalar(new->address), &unused) ==
                MIR_AGREE)
            return other;
    }
    return NULL;
}

static bool observe_cell(mir_walk *walk, const mir_term *top, const mir_cell *cell, int side)
{
    mir_state *other = &walk->states[!side];
    mir_value values[2];
    values[side] = mir_scalar(cell->value);
    unsigned index = mir_find_cell(&other->cells, cell->place);
    const mir_cell *twin = index < other->cells.count ? &other->cells.items[index] : NULL;
    if (twin && twin->address == cell->address && twin->value == cell->value)
        return true;
    if (twin && twin->place.base == cell->place.base && twin->place.offset == cell->place.offset &&
        side == MIR_BEFORE && twin->insn->uid == cell->insn->uid &&
        !mir_require(walk, mir_scalar(cell->address), mir_scalar(twin->address), MIR_CHECK_STORE,
                     "changes the address of this store%s", "")) {
        walk->failure.insns[MIR_BEFORE] = cell->insn;
        walk->failure.insns[MIR_AFTER] = twin->insn;
        return false;
    }
    twin = mir_any_cell(&other->cells, cell->place, mir_cell_size(cell))
               ? NULL
               : same_store_elsewhere(walk, cell, side);
    values[!side] = mir_scalar(twin ? twin->value
                                    : mir_peek(&walk->world, &other->cells, other->epoch,
                                               cell->address, cell->value->width));
    if (mir_require(walk, values[MIR_BEFORE], values[MIR_AFTER], MIR_CHECK_STORE, "%s", ""))
        return true;
    explain_store(walk, top, cell, side);
    return false;
}

static bool observe_cells(mir_walk *walk, mir_occasion occasion)
{
    const mir_cells *old = &walk->states[MIR_BEFORE].cells;
    const mir_cells *new = &walk->states[MIR_AFTER].cells;
    if (walk->plan.strict)
        occasion = MIR_ANYONE;
    if (old->count == 0 && new->count == 0)
        return true;
    const mir_term *top = stack_top(&walk->states[MIR_BEFORE]);
    mir_spend(&walk->world, (old->count + new->count) / 8);
    for (unsigned i = 0; i < old->count; i++)
        if (is_visible(walk, top, &old->items[i], occasion) &&
            !observe_cell(walk, top, &old->items[i], MIR_BEFORE))
            return false;
    /* The new version may keep what it likes in the frame, where the old one kept nothing. */
    for (unsigned i = 0; i < new->count &&occasion != MIR_CALLING_CONST; i++) {
        const mir_cell *cell = &new->items[i];
        if ((occasion == MIR_ANYONE || !mir_in_frame(&walk->world, cell->place)) &&
            !observe_cell(walk, top, cell, MIR_AFTER))
            return false;
    }
    return true;
}

bool mir_observe_stores(mir_walk *walk, mir_occasion occasion)
{
    return observe_cells(walk, occasion) && mir_observe_order(walk);
}

/* What was visible is now whatever the callee left there. */
static void lose_visible_stores(mir_walk *walk)
{
    mir_world *world = &walk->world;
    mir_state *old = &walk->states[MIR_BEFORE];
    mir_state *new = &walk->states[MIR_AFTER];
    for (unsigned i = old->cells.count; i-- > 0;) {
        mir_cell cell = old->cells.items[i];
        if (walk->plan.strict || (!cell.hidden && !mir_among_arguments(world, cell.place))) {
            mir_remove_cell(old, i);
            mir_forget(new, cell.place, mir_cell_size(&cell));
        }
    }
    for (unsigned i = new->cells.count; i-- > 0;) {
        const mir_cell *cell = &new->cells.items[i];
        if (walk->plan.strict || (!cell->hidden && !mir_in_frame(world, cell->place)))
            mir_remove_cell(new, i);
    }
    old->epoch = new->epoch = mir_variable(&world->terms, 64, world->moment, MIR_SOURCE_MEMORY, 0);
}

static void lose_stores_beyond_stack(mir_walk *walk, mir_state *state)
{
    const mir_term *top = state->cells.count ? stack_top(state) : NULL;
    for (unsigned i = state->cells.count; i-- > 0;)
        if (depth_of(walk, top, &state->cells.items[i]) < 0)
            mir_remove_cell(state, i);
}

/* Registers. */

static bool observe_register(mir_walk *walk, uint32_t number, uint32_t bytes, mir_check_id check,
                             const char *format)
{
    mir_value old = mir_get_register(&walk->states[MIR_BEFORE], number);
    if (old.bits > bytes * 8)
        old = mir_slice(&walk->world.terms, old, 0, bytes * 8);
    return mir_require(walk, old, mir_get_register(&walk->states[MIR_AFTER], number), check, format,
                       machine_of(walk)->registers[number].name);
}

static bool observe_reg(mir_walk *walk, const mir_expr *old, const mir_expr *new,
                        mir_check_id check, const char *format)
{
    if (old->code != MIR_REG || new->code != MIR_REG)
        return true;
    if (old->span && old->mode->size == 0)
        return observe_register(walk, (uint32_t)old->number, machine_of(walk)->word_size, check,
                                format);
    const char *name = old->span ? machine_of(walk)->registers[old->number].name : "a pseudo";
    return mir_require(walk, mir_read_reg(&walk->states[MIR_BEFORE], old),
                       mir_read_reg(&walk->states[MIR_AFTER], new), check, format, name);
}

static bool observe_globals(mir_walk *walk, mir_check_id check)
{
    const mir_machine *machine = machine_of(walk);
    for (int side = MIR_BEFORE; side <= MIR_AFTER; side++) {
        const mir_state *state = &walk->states[side];
        for (unsigned i = 0; i < state->written.count; i++) {
            uint32_t number = state->written.items[i];
            if ((machine->registers[number].flags & MIR_REGISTER_GLOBAL) &&
                number != machine->stack_pointer &&
                !observe_register(walk, number, machine->registers[number].size, check,
                                  "changes the global register variable in %s"))
                return false;
        }
    }
    return true;
}

static bool same_layout(const mir_walk *walk)
{
    return !((walk->world.functions[MIR_BEFORE]->properties ^
              walk->world.functions[MIR_AFTER]->properties) &
             MIR_FRAME_LAID_OUT);
}

/* What the caller takes for granted. A new prologue and epilogue answer to the frame checks. */
static bool observe_caller_state(mir_walk *walk)
{
    const mir_function *function = walk->world.functions[MIR_BEFORE];
    const mir_machine *machine = function->machine;
    if (!same_layout(walk) || (function->abi.flags & (MIR_FUNCTION_EH_RETURN | MIR_FUNCTION_NAKED)))
        return true;
    bool laid_out = function->properties & MIR_FRAME_LAID_OUT;
    if (machine->stack_pointer != MIR_NONE &&
        !observe_register(walk, machine->stack_pointer, machine->pointer_size, MIR_CHECK_EXIT_STATE,
                          "changes the stack pointer (%s) at this exit"))
        return false;
    const mir_expr *link = function->abi.return_address;
    const mir_state *state = &walk->states[MIR_BEFORE];
    for (unsigned i = 0; laid_out && i < state->written.count; i++) {
        uint32_t number = state->written.items[i];
        uint32_t kept = function->abi.convention->preserved[number];
        if (kept && !(machine->registers[number].flags & MIR_REGISTER_FIXED) &&
            !(link && link->code == MIR_REG && link->number == number) &&
            !observe_register(walk, number, kept, MIR_CHECK_EXIT_STATE,
                              "changes callee-saved register %s at this exit"))
            return false;
    }
    return true;
}

/* A tail call may claim to use a callee-saved register, which a new epilogue then restores. */
static bool is_restored(const mir_walk *walk, const mir_expr *reg)
{
    const mir_insn *insn = walk->at.cursors[MIR_BEFORE].last;
    return !same_layout(walk) && insn->call && (insn->call->flags & MIR_CALL_SIBLING) &&
           walk->world.functions[MIR_BEFORE]->abi.convention->preserved[reg->number];
}

/* The REGs that the two versions' USEs name, in turn. Hard registers are the same in both. */
static bool observe_uses(mir_walk *walk, mir_expr_list old, mir_expr_list new, mir_check_id check,
                         const char *format)
{
    for (uint32_t i = 0; i < old.count; i++) {
        if (old.items[i]->code != MIR_USE)
            continue;
        const mir_expr *used = old.items[i]->args[0];
        if (used->code == MIR_MEM)
            continue;
        if (used->code == MIR_REG && used->span) {
            if (!is_restored(walk, used) && !observe_reg(walk, used, used, check, format))
                return false;
            continue;
        }
        const mir_expr *now =
            i < new.count &&new.items[i]->code == MIR_USE ? new.items[i]->args[0] : NULL;
        uint32_t bits = mir_expr_bits(&walk->states[MIR_BEFORE], used);
        if (!now)
            return !mir_fail(walk, check, false, "changes which values are passed here");
        if (!mir_require(walk, mir_evaluate(&walk->states[MIR_BEFORE], used, bits ? bits : 64),
                         mir_evaluate(&walk->states[MIR_AFTER], now, bits ? bits : 64), check,
                         format, "an operand"))
            return false;
    }
    return true;
}

/* A return names the register that it jumps through in a USE. */
static bool observe_return_address(mir_walk *walk, const mir_insn *old, const mir_insn *new)
{
    for (unsigned i = 0; old->effect_count == new->effect_count &&i < old->effect_count; i++)
        if (old->effects[i]->code == MIR_USE && new->effects[i]->code == MIR_USE &&
            !(old->flags & MIR_INSN_OPERAND_FORM) &&
            !observe_reg(walk, old->effects[i]->args[0], new->effects[i]->args[0],
                         MIR_CHECK_EXIT_STATE, "changes the return address in %s"))
            return false;
    return true;
}

bool mir_observe_exit(mir_walk *walk)
{
    const mir_expr_list *results = &walk->world.functions[MIR_BEFORE]->abi.results;
    static const char changed[] = "changes the result in %s";
    for (uint32_t i = 0; i < results->count; i++)
        if (!observe_reg(walk, results->items[i], results->items[i], MIR_CHECK_RESULT, changed))
            return false;
    const mir_insn *old = walk->at.cursors[MIR_BEFORE].jump;
    const mir_insn *new = walk->at.cursors[MIR_AFTER].jump;
    if (old && new && old->uid == new->uid && old != new && !observe_return_address(walk, old, new))
        return false;
    if (old && new && (old->flags & MIR_INSN_OPERAND_FORM) &&
        !observe_uses(walk, (mir_expr_list){old->effects, old->effect_count},
                      (mir_expr_list){new->effects, new->effect_count}, MIR_CHECK_RESULT, changed))
        return false;
    return mir_observe_stores(walk, MIR_LEAVING) && observe_globals(walk, MIR_CHECK_EXIT_STATE) &&
           observe_caller_state(walk);
}

/* Events. */

static const mir_insn *event_insn(const mir_walk *walk, int side)
{
    const mir_cursor *cursor = &walk->at.cursors[side];
    return cursor->stop == MIR_AT_EVENT ? cursor->last : NULL;
}

static void pass_event(mir_walk *walk, int side)
{
    mir_cursor *cursor = &walk->at.cursors[side];
    cursor->stop = MIR_RUNNING;
    cursor->resumed = false;
    cursor->index++;
    walk->at.spins = 0;
    walk->at.spin_state = 0;
}

/* Names what an event gives. A walk that may go round a loop needs a new name each time. */
static void begin_moment(mir_walk *walk, const mir_insn *insn)
{
    walk->world.moment = mir_mix(insn->uid, walk->plan.guide ? ++walk->at.calls : 0);
}

static bool observe_call(mir_walk *walk, const mir_insn *old, const mir_insn *new)
{
    const mir_machine *machine = machine_of(walk);
    const mir_term *callees[] = {walk->at.cursors[MIR_BEFORE].callee,
                                 walk->at.cursors[MIR_AFTER].callee};
    uint32_t flags = old->call->flags;
    if (callees[0] && callees[1] &&
        !mir_require(walk, mir_scalar(callees[0]), mir_scalar(callees[1]), MIR_CHECK_CALL_TARGET,
                     "changes the function that is called here%s", ""))
        return false;
    if (!observe_uses(walk, (mir_expr_list){old->call->usage, old->call->usage_count},
                      (mir_expr_list){new->call->usage, new->call->usage_count},
                      MIR_CHECK_CALL_ARGUMENT, "changes the argument in %s of this call") ||
        !observe_globals(walk, MIR_CHECK_CALL_ARGUMENT))
        return false;
    if (flags & MIR_CALL_SIBLING)
        return mir_observe_stores(walk, MIR_TAIL_CALLING) && observe_caller_state(walk);
    if (machine->stack_pointer != MIR_NONE &&
        !observe_register(walk, machine->stack_pointer, machine->pointer_size,
                          MIR_CHECK_CALL_ARGUMENT, "changes the stack pointer (%s) at this call"))
        return false;
    /* Even volatile accesses may move past a call that has no effect of its own. */
    if (flags & (MIR_CALL_CONST | MIR_CALL_PURE))
        return observe_cells(walk, flags & MIR_CALL_CONST ? MIR_CALLING_CONST : MIR_CALLING);
    return mir_observe_stores(walk, MIR_CALLING);
}

static void change_globals(mir_walk *walk)
{
    const mir_machine *machine = machine_of(walk);
    for (uint32_t number = 0; walk->has_globals && number < machine->register_count; number++) {
        if (!(machine->registers[number].flags & MIR_REGISTER_GLOBAL) ||
            number == machine->stack_pointer)
            continue;
        mir_value value = mir_scalar(mir_variable(
            &walk->world.terms, 64, walk->world.moment + number, MIR_SOURCE_RESULT, 0));
        mir_assign_register(&walk->states[MIR_BEFORE], number, value);
        mir_assign_register(&walk->states[MIR_AFTER], number, value);
    }
}

static void run_calls(mir_walk *walk, const mir_insn *old, const mir_insn *new)
{
    if (old->call->flags & MIR_CALL_SIBLING) {
        walk->at.cursors[MIR_BEFORE].stop = MIR_AT_DEAD_END;
        return;
    }
    uint64_t moment = walk->world.moment;
    bool effective = !(old->call->flags & (MIR_CALL_CONST | MIR_CALL_PURE));
    begin_moment(walk, old);
    if (effective) {
        lose_visible_stores(walk);
        change_globals(walk);
    }
    for (int side = MIR_BEFORE; side <= MIR_AFTER; side++) {
        lose_stores_beyond_stack(walk, &walk->states[side]);
        mir_return_from(&walk->states[side], side == MIR_BEFORE ? old : new);
    }
    mir_fork_exceptions(walk);
    if (!effective)
        walk->world.moment = moment;
    pass_event(walk, MIR_BEFORE);
    pass_event(walk, MIR_AFTER);
}

static bool observe_inputs(mir_walk *walk, const mir_insn *insn)
{
    const mir_state *old = &walk->states[MIR_BEFORE];
    const mir_state *new = &walk->states[MIR_AFTER];
    if (old->inputs.count != new->inputs.count)
        return !mir_fail(walk, MIR_CHECK_EFFECT_ORDER, true, "changes this volatile operation");
    bool commutes = false;
    for (unsigned i = 0; i < insn->operand_count; i++)
        commutes |= insn->operands[i].flags & MIR_OPERAND_COMMUTES;
    for (unsigned i = 0; i < old->inputs.count; i++) {
        mir_value before = old->inputs.items[i];
        mir_value after = new->inputs.items[i];
        if (before.bits > after.bits && after.bits)
            before = mir_slice(&walk->world.terms, before, 0, after.bits);
        if (!mir_require(walk, before, after, MIR_CHECK_VOLATILE,
                         "changes an input of this volatile operation%s", "")) {
            walk->failure.definite &= !commutes;
            return false;
        }
    }
    return true;
}

/* Volatile operations, and insns that may throw. Their inputs are known only once they are run. */
static void run_operations(mir_walk *walk, const mir_insn *old, const mir_insn *new,
                           mir_event event)
{
    bool barrier = event == MIR_EVENT_VOLATILE && mir_is_barrier(old);
    if (barrier ? !mir_observe_stores(walk, MIR_CALLING)
                : event == MIR_EVENT_VOLATILE && !mir_observe_order(walk))
        return;
    if (old->flags & MIR_INSN_MAY_THROW)
        mir_fork_exceptions(walk);
    if (event == MIR_EVENT_VOLATILE)
        begin_moment(walk, old);
    if (barrier)
        lose_visible_stores(walk);
    mir_issue(&walk->states[MIR_BEFORE], old, NULL);
    mir_issue(&walk->states[MIR_AFTER], new, NULL);
    if (!observe_inputs(walk, new))
        return;
    for (int side = MIR_BEFORE; side <= MIR_AFTER; side++) {
        mir_commit(&walk->states[side]);
        pass_event(walk, side);
    }
}

/* Whether an event may have no partner: the old version's because nothing needed it. */
static bool may_run_alone(mir_walk *walk, int side, const mir_insn *insn, mir_event event)
{
    if (event == MIR_EVENT_THROW)
        return true;
    if (mir_counterpart(&walk->changes, side, insn))
        return false;
    if (event == MIR_EVENT_CALL)
        return side == MIR_BEFORE && (insn->call->flags & (MIR_CALL_CONST | MIR_CALL_PURE));
    if (event != MIR_EVENT_VOLATILE)
        return false;
    return side == MIR_BEFORE ? !(insn->has & MIR_HAS_VOLATILE) : insn->ref_count == 0;
}

static void run_alone(mir_walk *walk, int side, const mir_insn *insn)
{
    mir_state *state = &walk->states[side];
    if (side == MIR_BEFORE && (insn->flags & MIR_INSN_MAY_THROW))
        walk->doubt = "an exception edge has no counterpart";
    uint64_t moment = walk->world.moment;
    if (insn->call) {
        walk->world.moment = mir_mix(moment, insn->uid);
        mir_return_from(state, insn);
    } else {
        mir_issue(state, insn, NULL);
        mir_commit(state);
    }
    walk->world.moment = moment;
    pass_event(walk, side);
}

bool mir_skip_deleted_call(mir_walk *walk)
{
    const mir_insn *old = event_insn(walk, MIR_BEFORE);
    if (!old || !old->call || event_insn(walk, MIR_AFTER) ||
        !may_run_alone(walk, MIR_BEFORE, old, MIR_EVENT_CALL))
        return false;
    run_alone(walk, MIR_BEFORE, old);
    return true;
}

static uint64_t operation_names(const mir_expr *expr)
{
    uint64_t sum =
        expr->code == MIR_UNSPEC_VOLATILE || expr->code == MIR_ASM_VOLATILE || expr->code == MIR_ASM
            ? mir_signature(expr)
            : 0;
    for (unsigned i = 0; i < expr->count; i++)
        if (expr->args[i]->has & MIR_HAS_OPAQUE)
            sum += operation_names(expr->args[i]);
    return sum;
}

static bool same_operation(const mir_insn *old, const mir_insn *new, mir_event event)
{
    if (old->uid == new->uid || event < MIR_EVENT_VOLATILE)
        return true;
    uint64_t difference = 0;
    for (int side = MIR_BEFORE; side <= MIR_AFTER; side++) {
        const mir_insn *insn = side == MIR_BEFORE ? old : new;
        for (unsigned i = 0; i < insn->effect_count; i++)
            difference += event == MIR_EVENT_THROW ? insn->effects[i]->hash
                                                   : operation_names(insn->effects[i]);
        difference = -difference;
    }
    return difference == 0;
}

static const char *describe_stop(mir_walk *walk, int side, mir_event event)
{
    static const char *const names[] = {
        [MIR_EVENT_CALL] = "a call",
        [MIR_EVENT_TRAP] = "a trap",
        [MIR_EVENT_VOLATILE] = "a volatile operation",
        [MIR_EVENT_THROW] = "an insn that may throw",
    };
    const mir_cursor *cursor = &walk->at.cursors[side];
    if (event == MIR_EVENT_CALL && cursor->callee)
        return mir_format(walk->world.arena, "a call of %s",
                          mir_describe(walk->world.arena, machine_of(walk), cursor->callee));
    if (event)
        return names[event];
    return cursor->stop == MIR_AT_EXIT ? "the exit" : "a dead end";
}

void mir_observe_event(mir_walk *walk)
{
    const mir_insn *old = event_insn(walk, MIR_BEFORE);
    const mir_insn *new = event_insn(walk, MIR_AFTER);
    mir_event was = old ? mir_event_of(walk, MIR_BEFORE, old) : MIR_NO_EVENT;
    mir_event is = new ? mir_event_of(walk, MIR_AFTER, new) : MIR_NO_EVENT;
    if (old && new &&was == is && same_operation(old, new, was)) {
        if (was == MIR_EVENT_TRAP)
            walk->at.cursors[MIR_BEFORE].stop = MIR_AT_DEAD_END;
        else if (was != MIR_EVENT_CALL)
            run_operations(walk, old, new, was);
        else if (observe_call(walk, old, new))
            run_calls(walk, old, new);
        if (!walk->failed || was != MIR_EVENT_CALL || !may_run_alone(walk, MIR_BEFORE, old, was) ||
            !mir_counterpart(&walk->changes, MIR_AFTER, new))
            return;
        walk->failed = false;
    }
    bool new_first = is == MIR_EVENT_THROW && !mir_counterpart(&walk->changes, MIR_AFTER, new);
    if (old && !new_first && may_run_alone(walk, MIR_BEFORE, old, was))
        run_alone(walk, MIR_BEFORE, old);
    else if (new &&may_run_alone(walk, MIR_AFTER, new, is))
        run_alone(walk, MIR_AFTER, new);
    else
        mir_fail(walk, MIR_CHECK_EFFECT_ORDER, true,
                 mir_format(walk->world.arena, "makes a path reach %s instead of %s",
                            describe_stop(walk, MIR_AFTER, is),
                            describe_stop(walk, MIR_BEFORE, was)));
}
