/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/compare/doubt.h"

#include "core/compare/order.h"
#include "core/ir/meaning.h"
#include "core/ir/notes.h"
#include "core/values/evaluate.h"

/* The pass that lays out a literal pool may step a register from one literal to its neighbour, by
   a layout that is not recorded. */
static bool steps_through_pool(const mir_walk *walk, const mir_term *address)
{
    const mir_term *base = mir_base_of(address);
    if (base->source != MIR_SOURCE_SYMBOL || base->origin->code != MIR_LABEL ||
        mir_block_with_label(walk->world.functions[MIR_BEFORE], base->origin->number) != MIR_NONE)
        return false;
    const mir_log *log = &walk->states[MIR_AFTER].touches;
    for (unsigned i = 0; i < log->list.count; i++)
        if (mir_base_of(log->list.items[i].address) == base &&
            (log->list.items[i].mem->has & MIR_HAS_REG))
            return true;
    return false;
}

static bool is_rewritten(void *context, const mir_term *term)
{
    mir_walk *walk = context;
    mir_changes *changes = &walk->changes;
    if (term->op == MIR_TERM_LOAD)
        return steps_through_pool(walk, term->args[1]);
    if (term->op == MIR_TERM_VARIABLE)
        return term->source == MIR_SOURCE_ENTRY && term->invariant && mir_adds_pic(changes);
    return term->origin && mir_is_rewritten(changes, term->origin);
}

static bool is_partly_undefined(void *unused, const mir_term *term)
{
    (void)unused;
    return mir_has_undefined(term);
}

static bool holds_rewritten(mir_walk *walk, const mir_term *term)
{
    const mir_term *zero = mir_constant(&walk->world.terms, 1, 0);
    return mir_any_unshared(&walk->world.bench, zero, term, is_rewritten, walk);
}

/* Whether the path holds a condition or an address that one version expresses in a way that the
   other's cannot be related to. No input may take such a path, and such an address may be any. */
static bool path_is_doubtful(mir_walk *walk)
{
    for (const mir_fact *fact = walk->world.path; fact; fact = fact->earlier)
        if (fact->binding && holds_rewritten(walk, fact->condition))
            return true;
    for (int side = MIR_BEFORE; side <= MIR_AFTER; side++) {
        const mir_log *log = &walk->states[side].touches;
        for (unsigned i = 0; i < log->list.count; i++)
            if (holds_rewritten(walk, log->list.items[i].address))
                return true;
    }
    return false;
}

static unsigned occurrences(const mir_expr *expr, const mir_expr *part)
{
    unsigned count = expr == part;
    for (unsigned i = 0; expr != part && (expr->has & MIR_HAS_MEM) && i < expr->count; i++)
        count += occurrences(expr->args[i], part);
    return count;
}

/* A load that one value spells twice may be one access or two. A pass that takes the insn apart
   knows which. */
static bool may_be_two_loads(mir_walk *walk, int side, const mir_touch *touch)
{
    if (touch->writes || mir_counterpart(&walk->changes, side, touch->insn) == touch->insn)
        return false;
    for (unsigned i = 0; i < touch->insn->effect_count; i++) {
        const mir_expr *effect = touch->insn->effects[i];
        if (effect->code == MIR_SET && occurrences(effect->args[1], touch->mem) > 1)
            return true;
    }
    return false;
}

/* Whether an access that is volatile in one version is a plain one in the other. It is still made,
   but its value is named differently. */
static bool volatility_differs(mir_walk *walk, int side)
{
    const mir_log *marked = &walk->states[side].volatile_touches;
    const mir_log *others = &walk->states[!side].touches;
    for (unsigned i = 0; i < marked->list.count; i++) {
        const mir_touch *touch = &marked->list.items[i];
        if (may_be_two_loads(walk, side, touch))
            return true;
        for (unsigned j = 0; j < others->list.count; j++) {
            const mir_touch *other = &others->list.items[j];
            if (other->writes == touch->writes &&
                !(other->mem->access->flags & MIR_ACCESS_VOLATILE) &&
                mir_samples_match(other->address, touch->address) &&
                mir_counterpart(&walk->changes, !side, other->insn) != other->insn)
                return true;
        }
    }
    return false;
}

static bool is_rounded(const mir_touch *touch)
{
    return touch->mem->args[0]->code == MIR_AND;
}

/* Whether an access rounds its address down in one version only. That it overlaps the plain access
   follows from alignments, which are not known. */
static bool rounding_differs(const mir_walk *walk, int side)
{
    const mir_log *own = &walk->states[side].touches;
    const mir_log *others = &walk->states[!side].touches;
    for (unsigned i = 0; i < own->list.count; i++) {
        bool matched = !is_rounded(&own->list.items[i]);
        for (unsigned j = 0; !matched && j < others->list.count; j++)
            matched = is_rounded(&others->list.items[j]) &&
                      others->list.items[j].insn->uid == own->list.items[i].insn->uid;
        if (!matched)
            return true;
    }
    return false;
}

/* Whether a plain store seems to overlap a rounded one. That is an accident of the samples. */
static bool rounded_store_is_overlapped(const mir_walk *walk, int side)
{
    const mir_log *log = &walk->states[side].touches;
    const mir_touch *touches = log->list.items;
    for (unsigned i = 0; walk->failure.check == MIR_CHECK_STORE && i < log->list.count; i++) {
        if (!touches[i].writes || !is_rounded(&touches[i]))
            continue;
        mir_place start = mir_place_of(touches[i].address);
        for (unsigned j = i + 1; j < log->list.count; j++) {
            mir_place place = mir_place_of(touches[j].address);
            if (touches[j].writes && place.base == start.base &&
                mir_base_of(touches[j].address) != mir_base_of(touches[i].address) &&
                (uint64_t)mir_distance(start, place) < (uint64_t)mir_mem_size(touches[i].mem))
                return true;
        }
    }
    return false;
}

/* Whether the new version makes this store too, and no other variable or slot of it lies there. */
static bool lands_harmlessly(const mir_walk *walk, const mir_touch *store)
{
    const mir_log *log = &walk->states[MIR_AFTER].touches;
    mir_place start = mir_place_of(store->address);
    bool made = false;
    for (unsigned i = 0; i < log->list.count; i++) {
        const mir_touch *other = &log->list.items[i];
        mir_place place = mir_place_of(other->address);
        if (other->insn->uid == store->insn->uid)
            made = true;
        else if (place.base == start.base &&
                 ((uint64_t)mir_distance(start, place) < (uint64_t)mir_mem_size(store->mem) ||
                  (uint64_t)mir_distance(place, start) < (uint64_t)mir_mem_size(other->mem)) &&
                 (!other->mem->access->object ||
                  other->mem->access->object != store->mem->access->object))
            return false;
    }
    return made && mir_mem_size(store->mem);
}

/* Such a store may land on anything that the new version keeps in the frame. */
static bool stores_out_of_bounds(const mir_walk *walk)
{
    const mir_log *log = &walk->states[MIR_BEFORE].touches;
    for (unsigned i = 0; i < log->list.count; i++)
        if (log->list.items[i].writes &&
            (log->list.items[i].mem->access->flags & MIR_ACCESS_OUTSIDE) &&
            !lands_harmlessly(walk, &log->list.items[i]))
            return true;
    return false;
}

/* A pattern that loads one element may be described as loading a whole vector. From the last
   temporary of a frame, that seems to reach the slots that the allocator adds. */
static bool load_runs_into_spill(const mir_walk *walk)
{
    const mir_log *old = &walk->states[MIR_BEFORE].touches;
    const mir_log *new = &walk->states[MIR_AFTER].touches;
    if (walk->world.functions[MIR_BEFORE]->properties & MIR_NO_VREGS)
        return false;
    for (unsigned i = 0; i < old->list.count; i++) {
        const mir_touch *load = &old->list.items[i];
        if (load->writes || load->mem->access->object)
            continue;
        mir_place start = mir_place_of(load->address);
        for (unsigned j = 0; j < new->list.count; j++) {
            const mir_touch *spill = &new->list.items[j];
            mir_place slot = mir_place_of(spill->address);
            if (spill->writes && (spill->mem->access->flags & MIR_ACCESS_SPILL) &&
                slot.base == start.base && mir_distance(start, slot) > 0 &&
                mir_distance(start, slot) < (int64_t)mir_mem_size(load->mem))
                return true;
        }
    }
    return false;
}

/* A pointer that runs off a variable may reach the part of the frame that allocation adds. */
static bool strays_among_spills(mir_walk *walk)
{
    mir_state *old = &walk->states[MIR_BEFORE];
    const mir_function *after = walk->world.functions[MIR_AFTER];
    const mir_note *start = mir_function_note(after, MIR_NOTE_SPILLS_START);
    const mir_note *size = mir_function_note(after, MIR_NOTE_SPILLS_SIZE);
    if (!start || !start->value || !start->value->mode->size || start->value->mode->size > 8 ||
        !size || !size->value || (old->function->properties & MIR_NO_VREGS))
        return false;
    mir_place spills =
        mir_place_of(mir_evaluate(old, start->value, start->value->mode->size * 8).word);
    for (unsigned i = 0; i < old->touches.list.count; i++) {
        const mir_touch *touch = &old->touches.list.items[i];
        mir_place place = mir_place_of(touch->address);
        if (place.base == spills.base &&
            (uint64_t)mir_distance(spills, place) < (uint64_t)size->value->number)
            return true;
    }
    return false;
}

/* Elimination takes it that only the compiler moves the stack pointer. */
static bool assigns_stack_pointer(const mir_walk *walk)
{
    const mir_state *old = &walk->states[MIR_BEFORE];
    const mir_machine *machine = old->function->machine;
    if (machine->stack_pointer == MIR_NONE || (old->function->properties & MIR_NO_VREGS) ||
        !(machine->registers[machine->stack_pointer].flags & MIR_REGISTER_GLOBAL))
        return false;
    for (unsigned i = 0; i < old->journal.count; i++) {
        const mir_insn *insn = old->journal.items[i].insn;
        unsigned flags = 0;
        for (uint32_t r = 0; !insn->call && r < insn->ref_count; r++)
            if (insn->refs[r].reg == machine->stack_pointer)
                flags |= insn->refs[r].flags;
        if ((flags & MIR_REF_DEF) && !(flags & MIR_REF_USE))
            return true;
    }
    return false;
}

/* A float in a vector register may be held as a double, so that widening it does nothing. */
static bool drops_widening(mir_walk *walk)
{
    const mir_state *state = &walk->states[MIR_BEFORE];
    for (unsigned i = 0; i < state->journal.count; i++) {
        const mir_insn *insn = state->journal.items[i].insn;
        const mir_expr *set = insn->effect_count == 1 ? insn->effects[0] : NULL;
        if (set && set->code == MIR_SET && set->args[0]->code == MIR_REG && set->args[0]->span &&
            set->args[1]->code == MIR_FLOAT_EXTEND && set->args[1]->args[0]->code == MIR_REG &&
            set->args[1]->args[0]->number == set->args[0]->number &&
            !mir_counterpart(&walk->changes, MIR_BEFORE, insn))
            return true;
    }
    return false;
}

static bool relies_on_register_layout(mir_walk *walk)
{
    const mir_state *state = &walk->states[MIR_AFTER];
    const mir_machine *machine = state->function->machine;
    const mir_meaning_hooks *hooks = state->function->target->meaning;
    if (!hooks || !hooks->own_register_layout ||
        !(walk->world.functions[MIR_BEFORE]->properties & MIR_NO_VREGS))
        return false;
    for (unsigned i = 0; i < state->journal.count; i++) {
        const mir_insn *insn = state->journal.items[i].insn;
        if ((insn->flags & (MIR_INSN_PROLOGUE | MIR_INSN_EPILOGUE)) ||
            mir_counterpart(&walk->changes, MIR_AFTER, insn))
            continue;
        for (uint32_t r = 0; r < insn->ref_count; r++) {
            const mir_register *reg = insn->refs[r].reg < machine->register_count
                                          ? &machine->registers[insn->refs[r].reg]
                                          : NULL;
            if (reg && ((reg->flags & MIR_REGISTER_FLOAT) ||
                        (reg->size >= 16 && !(reg->flags & MIR_REGISTER_FIXED))))
                return true;
        }
    }
    return drops_widening(walk);
}

/* A register that `expr` reads in a mode of this kind: any, or the one that `like` names. */
static const mir_expr *register_read_as(const mir_expr *expr, mir_mode_class kind,
                                        const mir_expr *like)
{
    if (expr->code == MIR_REG)
        return expr->mode->kind == kind && (!like || expr->number == like->number) ? expr : NULL;
    const mir_expr *found = NULL;
    for (unsigned i = expr->code == MIR_SET; !found && i < expr->count; i++)
        found = register_read_as(expr->args[i], kind, like);
    return found;
}

static const mir_expr *unmatched_read(mir_walk *walk, int side, unsigned entry, mir_mode_class kind,
                                      const mir_expr *like)
{
    const mir_insn *insn = walk->states[side].journal.items[entry].insn;
    if (!insn->effect_count || insn->effects[0]->code != MIR_SET ||
        mir_counterpart(&walk->changes, side, insn))
        return NULL;
    return register_read_as(insn->effects[0], kind, like);
}

/* A splitter may test a copy of the condition codes by working on it as an integer. RTL does not
   say which bits mean what. */
static bool reads_codes_as_integer(mir_walk *walk)
{
    for (unsigned i = 0; i < walk->states[MIR_BEFORE].journal.count; i++) {
        const mir_expr *codes = unmatched_read(walk, MIR_BEFORE, i, MIR_MODE_CC, NULL);
        for (unsigned j = 0; codes && codes->span && j < walk->states[MIR_AFTER].journal.count; j++)
            if (unmatched_read(walk, MIR_AFTER, j, MIR_MODE_INT, codes))
                return true;
    }
    return false;
}

/* Whether the jump that ends a block, or the insn before it, reads a register. */
static bool tests_register(const mir_block *block, int64_t number)
{
    unsigned seen = 0;
    for (uint32_t i = block->item_count; block->successor_count > 1 && seen < 2 && i-- > 0;) {
        const mir_insn *insn = block->items[i].insn;
        seen += mir_insn_runs(insn);
        for (uint32_t r = 0; mir_insn_runs(insn) && r < insn->ref_count; r++)
            if (insn->refs[r].reg == number && (insn->refs[r].flags & MIR_REF_USE))
                return true;
    }
    return false;
}

static bool follows_test(const mir_block *blocks, uint32_t block, int64_t number, int *allowance)
{
    for (uint32_t p = 0; p < blocks[block].predecessor_count; p++)
        if (tests_register(&blocks[blocks[block].predecessors[p].block], number))
            return true;
    for (uint32_t p = 0; p < blocks[block].predecessor_count && --*allowance > 0; p++)
        if (follows_test(blocks, blocks[block].predecessors[p].block, number, allowance))
            return true;
    return false;
}

/* A pass may drop the load of a constant that a branch has just found in the register. That is no
   fault on a path that goes against the branch's condition. */
bool mir_relies_on_tested_value(mir_walk *walk)
{
    const mir_state *state = &walk->states[MIR_BEFORE];
    const mir_block *blocks = state->function->blocks;
    for (unsigned i = 0; i < state->journal.count; i++) {
        const mir_insn *insn = state->journal.items[i].insn;
        const mir_expr *set = mir_first_effect(insn);
        if (!set || set->code != MIR_SET || set->args[0]->code != MIR_REG ||
            set->args[0]->span == 0 || set->args[1]->code != MIR_CONST)
            continue;
        const mir_insn *now = mir_counterpart(&walk->changes, MIR_BEFORE, insn);
        if (now && now->effect_count && now->effects[0]->code == MIR_SET &&
            now->effects[0]->args[1]->code == MIR_CONST)
            continue;
        uint32_t block = mir_site_of(&walk->changes, MIR_BEFORE, insn->uid).block;
        int allowance = 8;
        if (block != MIR_NONE && follows_test(blocks, block, set->args[0]->number, &allowance))
            return true;
    }
    return false;
}

/* A loop that is cut short leaves its counter with a value that the compiler knows it cannot have.
 */
static bool contradicts_note(const mir_walk *walk)
{
    const mir_state *state = &walk->states[MIR_BEFORE];
    for (unsigned i = 0; i < state->journal.count; i++) {
        const mir_expr *equal = state->journal.items[i].insn->equal;
        const mir_term *value = state->journal.items[i].value;
        if (equal && equal->code == MIR_CONST && mir_is_constant(value) &&
            value->number != ((uint64_t)equal->number & mir_mask(value->width)))
            return true;
    }
    return false;
}

/* An object of no size may be placed in a frame of no size, and then its address is arbitrary. */
static bool points_into_empty_frame(const mir_walk *walk)
{
    const mir_state *state = &walk->states[MIR_BEFORE];
    const mir_function *after = walk->world.functions[MIR_AFTER];
    const mir_machine *machine = after->machine;
    if ((state->function->properties & MIR_NO_VREGS) ||
        mir_function_note(after, MIR_NOTE_FRAME_SIZE))
        return false;
    for (unsigned i = 0; i < state->journal.count; i++) {
        const mir_insn *insn = state->journal.items[i].insn;
        for (uint32_t r = 0;
             state->journal.items[i].value == walk->failure.values.old && r < insn->ref_count; r++)
            if (insn->refs[r].flags == MIR_REF_USE && insn->refs[r].reg < machine->register_count &&
                (machine->registers[insn->refs[r].reg].flags & MIR_REGISTER_SOFT))
                return true;
    }
    return false;
}

/* An operation with a meaning of its own that both versions apply last was not said another way. */
static bool differ_by_rewriting(mir_walk *walk, const mir_term *old, const mir_term *new)
{
    for (;;) {
        bool alike =
            old->op == new->op && old->number == new->number && old->width == new->width &&
            old->count && old->op != MIR_TERM_LOAD && old->args[1] == new->args[1] &&
            old->args[2] == new->args[2] &&
            (!old->origin || (old->origin->code >= MIR_PLUS && !mir_is_opaque(old->origin)));
        if (!alike)
            return mir_any_unshared(&walk->world.bench, old, new, is_rewritten, walk);
        old = old->args[0];
        new = new->args[0];
    }
}

static bool is_opaque_term(void *unused, const mir_term *term)
{
    (void)unused;
    return term->op == MIR_TERM_OPAQUE;
}

/* A rewritten operation leaves no trace in the old value if a note says what constant it gives. The
   new insns need not be seen to give that: their input may be opaque, or a vector whose elements
   lie further apart than its mode says. */
static bool note_hides_rewriting(mir_walk *walk, const mir_disagreement *values)
{
    const mir_state *state = &walk->states[MIR_BEFORE];
    for (unsigned i = 0; i < state->journal.count; i++) {
        const mir_insn *insn = state->journal.items[i].insn;
        const mir_expr *set = insn->equal ? mir_first_effect(insn) : NULL;
        if (!set || set->code != MIR_SET || !mir_is_opaque(set->args[1]) ||
            mir_counterpart(&walk->changes, MIR_BEFORE, insn) ||
            !mir_is_rewritten(&walk->changes, set->args[1]))
            continue;
        if (insn->equal->mode->kind == MIR_MODE_VECTOR ||
            mir_any_unshared(&walk->world.bench, values->old, values->new, is_opaque_term, NULL))
            return true;
    }
    return false;
}

const char *mir_doubt_about(mir_walk *walk)
{
    mir_world *world = &walk->world;
    const mir_failure *failure = &walk->failure;
    const mir_disagreement *values = &failure->values;
    if ((values->old && (differ_by_rewriting(walk, values->old, values->new) ||
                         note_hides_rewriting(walk, values))) ||
        path_is_doubtful(walk))
        return "the pass rewrites an opaque operation";
    if (values->old &&
        mir_any_unshared(&world->bench, values->old, values->new, is_partly_undefined, NULL) &&
        mir_relies_on_upper_bits(&walk->changes))
        return "the pass relies on the upper bits of a narrow result";
    if (relies_on_register_layout(walk))
        return "the pass relies on the layout of a vector register";
    if (reads_codes_as_integer(walk))
        return "the pass relies on the layout of the condition codes";
    if (stores_out_of_bounds(walk))
        return "the source stores out of bounds";
    if (strays_among_spills(walk))
        return "the source reaches outside its frame";
    if (assigns_stack_pointer(walk))
        return "the source may assign to the stack pointer";
    if (load_runs_into_spill(walk))
        return "a load runs past the end of the frame";
    if (failure->guessed && (!values->old || mir_has_undefined(values->new)))
        return "the source branches on an undefined value";
    if (mir_swaps_punned_accesses(walk))
        return "the source breaks the aliasing rules";
    if (points_into_empty_frame(walk))
        return "the source takes an address in an empty frame";
    if (volatility_differs(walk, MIR_BEFORE) || volatility_differs(walk, MIR_AFTER))
        return "the pass changes which accesses are volatile";
    if (rounding_differs(walk, MIR_BEFORE) || rounding_differs(walk, MIR_AFTER))
        return "the pass changes which addresses are rounded";
    if (rounded_store_is_overlapped(walk, MIR_BEFORE) ||
        rounded_store_is_overlapped(walk, MIR_AFTER))
        return "a store may overlap one at a rounded address";
    if (!failure->definite ||
        (failure->forced &&
         (world->used_path || mir_relies_on_tested_value(walk) || contradicts_note(walk))))
        return "no input was found that shows the difference";
    if (!values->old && !mir_try(&world->bench, mir_constant(&world->terms, 1, 0),
                                 mir_constant(&world->terms, 1, 1), world->path, MIR_SCOPE_BINDING)
                             .differed)
        return "no input was found that takes the path";
    return NULL;
}
