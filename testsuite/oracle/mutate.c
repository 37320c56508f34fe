/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Changes to the order and number of insns, and the choice among all kinds of change. */
#include "testsuite/oracle/mutate.h"

#include "testsuite/oracle/rewrite.h"

enum { PLACES_TRIED = 24, KINDS_TRIED = 16 };

/* An item, or the gap before it. */
typedef struct site {
    mir_block *block;
    uint32_t index;
} site;

static mir_item *item_at(site place)
{
    return (mir_item *)&place.block->items[place.index];
}

static bool mentions_block_memory(const mir_expr *expr)
{
    bool found = expr->mode->kind == MIR_MODE_BLOCK;
    for (unsigned i = 0; i < expr->count; i++)
        found |= mentions_block_memory(expr->args[i]);
    return found;
}

/* Blockages, USEs and CLOBBERs bind the compiler but do nothing when run, so the interpreter cannot
   judge a change to one. No insn is moved across them. */
static bool is_marker(const mir_insn *insn)
{
    const mir_expr *first = mir_first_effect(insn);
    bool found =
        !first || first->code == MIR_USE || first->code == MIR_CLOBBER || mir_is_opaque(first);
    for (unsigned i = 0; i < insn->effect_count; i++)
        found |= mentions_block_memory(insn->effects[i]);
    return found;
}

static bool ends_block(const mir_insn *insn)
{
    const mir_expr *first = mir_first_effect(insn);
    return insn->kind == MIR_INSN_JUMP || (first && first->code == MIR_TRAP_IF) ||
           (insn->call && (insn->call->flags & (MIR_CALL_SIBLING | MIR_CALL_NORETURN)));
}

static bool starts_packet(site place)
{
    return place.index == place.block->item_count || item_at(place)->bond == MIR_NEW_PACKET;
}

static bool is_movable(site place)
{
    return place.index < place.block->item_count && starts_packet(place) &&
           starts_packet((site){place.block, place.index + 1}) &&
           !is_marker(item_at(place)->insn) && !ends_block(item_at(place)->insn);
}

/* The gap before the insn that ends the block, or else at its end. */
static site last_gap(mir_block *block)
{
    site gap = {block, 0};
    while (gap.index < block->item_count && !ends_block(item_at(gap)->insn))
        gap.index++;
    return gap;
}

static uint32_t new_uid(const mutator *self)
{
    uint32_t highest = 0;
    for (uint32_t b = 0; b < self->function->block_count; b++)
        for (uint32_t i = 0; i < self->function->blocks[b].item_count; i++)
            if (self->function->blocks[b].items[i].insn->uid > highest)
                highest = self->function->blocks[b].items[i].insn->uid;
    return highest + 1;
}

static const mir_insn *renumbered(mutator *self, const mir_insn *insn)
{
    mir_insn draft = *insn;
    draft.uid = new_uid(self);
    return mir_make_insn(self->pool, self->function->machine, &draft);
}

static const mir_insn *take_out(site place)
{
    const mir_insn *insn = item_at(place)->insn;
    memmove(item_at(place), item_at(place) + 1,
            (--place.block->item_count - place.index) * sizeof(mir_item));
    return insn;
}

static void put_in(mutator *self, site gap, const mir_insn *insn)
{
    mir_block *block = gap.block;
    mir_item *items = MIR_NEW(&self->pool->arena, mir_item, block->item_count + 1);
    for (uint32_t i = 0; i < block->item_count; i++)
        items[i + (i >= gap.index)] = block->items[i];
    items[gap.index].insn = insn;
    block->items = items;
    block->item_count++;
}

/* A gap that is up to `distance` movable insns away from `gap`, in either direction. */
static site nearby_gap(mutator *self, site gap, unsigned distance)
{
    bool down = random_below(self, 2);
    for (; distance && (down || gap.index); distance--) {
        if (!is_movable((site){gap.block, down ? gap.index : gap.index - 1}))
            break;
        gap.index = down ? gap.index + 1 : gap.index - 1;
    }
    return gap;
}

static bool move_by(mutator *self, site place, unsigned distance)
{
    if (!is_movable(place))
        return false;
    const mir_insn *insn = take_out(place);
    site gap = nearby_gap(self, place, distance);
    put_in(self, gap, insn);
    return gap.index != place.index;
}

static bool swap_neighbours(mutator *self, site place)
{
    return move_by(self, place, 1);
}

static bool move_in_block(mutator *self, site place)
{
    return move_by(self, place, 2 + random_below(self, 6));
}

static bool delete_insn(mutator *self, site place)
{
    (void)self;
    return is_movable(place) && take_out(place);
}

static bool duplicate_insn(mutator *self, site place)
{
    if (!is_movable(place))
        return false;
    const mir_insn *copy = renumbered(self, item_at(place)->insn);
    put_in(self, nearby_gap(self, place, random_below(self, 5)), copy);
    return true;
}

static bool has_marker(const mir_block *block, uint32_t first, uint32_t end)
{
    for (uint32_t i = first; i < end; i++)
        if (is_marker(block->items[i].insn))
            return true;
    return false;
}

/* Hoists an insn into one or all predecessors, or sinks it into one or all successors. */
static bool move_along_edges(mutator *self, site place)
{
    mir_block *block = place.block;
    bool down = random_below(self, 2);
    const mir_edge *edges = down ? block->successors : block->predecessors;
    uint32_t count = down ? block->successor_count : block->predecessor_count;
    if (!is_movable(place) || !count ||
        has_marker(block, down ? place.index : 0, down ? block->item_count : place.index))
        return false;
    for (uint32_t e = 0; e < count; e++)
        if (edges[e].block >= self->function->block_count)
            return false;
    if (random_below(self, 2)) {
        edges += random_below(self, count);
        count = 1;
    }
    const mir_insn *insn = take_out(place);
    for (uint32_t e = 0; e < count; e++) {
        mir_block *other = &self->function->blocks[edges[e].block];
        put_in(self, down ? (site){other, 0} : last_gap(other), e ? renumbered(self, insn) : insn);
    }
    return true;
}

static bool change_annulment(mutator *self, site place)
{
    mir_item *item = item_at(place);
    if (item->phase != MIR_WHOLE || !place.index || item[-1].phase != MIR_ISSUE ||
        place.block->successor_count != 2)
        return false;
    item->when = (uint8_t)((item->when + 1 + random_below(self, 2)) % 3);
    return true;
}

/* Changes that rewrite insns. */

typedef struct substitution {
    const mir_expr *from, *to;
    bool in_any_mode; /* Every use of the register is replaced, destinations included. */
    mir_pool *pool;
} substitution;

static const mir_expr *substitute(void *state, const mir_expr *expr, const mir_expr *parent)
{
    const substitution *change = state;
    if (change->in_any_mode && expr->code == MIR_REG && expr->span == change->from->span) {
        int64_t from = change->from->number;
        int64_t to = change->to->number;
        int64_t number = expr->number == from ? to : expr->number == to ? from : expr->number;
        return mir_reg(change->pool, expr->mode, (uint32_t)number, expr->span);
    }
    bool is_read = parent && !mir_is_auto_modify(parent) && parent->code != MIR_CLOBBER &&
                   parent->code != MIR_STRICT_LOW_PART && parent->code != MIR_SUBREG &&
                   parent->code != MIR_ZERO_EXTRACT &&
                   (parent->code != MIR_SET || parent->args[0] != expr);
    return expr == change->from && is_read ? change->to : expr;
}

/* Returns whether anything changed. The two items of a delayed branch change together. */
static bool rewrite_at(mutator *self, site place, expr_rewriter *rewriter, void *state)
{
    const mir_insn *old = item_at(place)->insn;
    if (item_at(place)->phase == MIR_TRANSFER || is_marker(old))
        return false;
    const mir_insn *new = rewrite_insn(self->pool, self->function->machine, old, rewriter, state);
    if (new->predicate == old->predicate &&
        mir_same_items(new->effects, old->effects, old->effect_count, sizeof *old->effects))
        return false;
    if (random_below(self, 4) == 0)
        new = renumbered(self, new);
    for (site each = place; each.index < each.block->item_count; each.index++)
        if (item_at(each)->insn->uid == old->uid)
            item_at(each)->insn = new;
    return true;
}

/* Exchanges two registers throughout, except as the result of a call. */
static bool rename_registers(mutator *self, site place)
{
    const mir_insn *insn = item_at(place)->insn;
    if (!insn->ref_count)
        return false;
    const mir_expr *reg = insn->refs[random_below(self, insn->ref_count)].expr;
    substitution change = {reg, other_register(self, reg), true, self->pool};
    bool changed = false;
    for (uint32_t b = 0; change.to && b < self->function->block_count; b++)
        for (site each = {&self->function->blocks[b], 0}; each.index < each.block->item_count;
             each.index++)
            if (!item_at(each)->insn->call)
                changed |= rewrite_at(self, each, substitute, &change);
    return changed;
}

/* After a move between A and B, a later insn reads one in place of the other. That propagates
   copies, forwards stores and reuses loads, whatever has happened between the two. */
static bool propagate(mutator *self, site place)
{
    const mir_expr *move = mir_first_effect(item_at(place)->insn);
    if (!move || move->code != MIR_SET || (move->has & (MIR_HAS_AUTO_MODIFY | MIR_HAS_CALL)) ||
        move->args[0]->mode != move->args[1]->mode || move->args[0]->mode->kind == MIR_MODE_CC ||
        is_marker(item_at(place)->insn))
        return false;
    unsigned from = move->args[1]->code == MIR_MEM ? random_below(self, 2) : 0;
    substitution change = {move->args[from], move->args[!from], false, self->pool};
    site later = {place.block, place.index + 1};
    for (unsigned edges = 0; edges < 3; edges++) {
        for (; later.index < later.block->item_count; later.index++)
            if (rewrite_at(self, later, substitute, &change))
                return true;
        if (!later.block->successor_count)
            break;
        mir_edge edge = later.block->successors[random_below(self, later.block->successor_count)];
        if (edge.block == MIR_EXIT)
            break;
        later = (site){&self->function->blocks[edge.block], 0};
    }
    return false;
}

/* Stores a value back where it was just loaded from, or loads one that was just stored. */
static bool reverse_access(mutator *self, site place)
{
    mir_insn draft = *item_at(place)->insn;
    const mir_expr *move = mir_first_effect(&draft);
    if (!is_movable(place) || draft.effect_count != 1 || move->code != MIR_SET ||
        (move->has & MIR_HAS_AUTO_MODIFY) ||
        !((move->args[0]->code == MIR_REG && move->args[1]->code == MIR_MEM) ||
          (move->args[0]->code == MIR_MEM && move->args[1]->code == MIR_REG)))
        return false;
    move = mir_binary(self->pool, MIR_SET, move->mode, move->args[1], move->args[0]);
    draft.effects = &move;
    place.index++;
    put_in(self, nearby_gap(self, place, random_below(self, 3)), renumbered(self, &draft));
    return true;
}

typedef struct expr_choice {
    mutator *self;
    expr_mutation *mutation;
    bool made;
} expr_choice;

static const mir_expr *mutate_once(void *state, const mir_expr *expr, const mir_expr *parent)
{
    expr_choice *choice = state;
    if (choice->made || random_below(choice->self, 2))
        return expr;
    const mir_expr *changed = choice->mutation(choice->self, expr, parent);
    choice->made = changed && changed != expr;
    return choice->made ? changed : expr;
}

static const struct {
    const char *name;
    bool (*of_insns)(mutator *self, site place);
    expr_mutation *of_expr;
} kinds[] = {
    {"swap", swap_neighbours, NULL},
    {"move", move_in_block, NULL},
    {"move-along-edges", move_along_edges, NULL},
    {"delete", delete_insn, NULL},
    {"duplicate", duplicate_insn, NULL},
    {"annul", change_annulment, NULL},
    {"rename", rename_registers, NULL},
    {"propagate", propagate, NULL},
    {"reverse-access", reverse_access, NULL},
    {"register", NULL, change_register},
    {"constant", NULL, change_constant},
    {"offset", NULL, change_offset},
    {"width", NULL, change_width},
    {"comparison", NULL, change_comparison},
    {"operator", NULL, change_operator},
    {"commute", NULL, swap_operands},
    {"respell", NULL, respell},
};

static bool choose_site(mutator *self, site *place)
{
    unsigned seen = 0;
    for (uint32_t b = 0; b < self->function->block_count; b++) {
        mir_block *block = &self->function->blocks[b];
        seen += block->item_count;
        if (block->item_count && random_below(self, seen) < block->item_count)
            *place = (site){block, random_below(self, block->item_count)};
    }
    return place->block;
}

const char *mutate(mutator *self)
{
    for (unsigned attempt = 0; attempt < KINDS_TRIED; attempt++) {
        unsigned kind = random_below(self, sizeof kinds / sizeof *kinds);
        site place = {0};
        for (unsigned i = 0; i < PLACES_TRIED && choose_site(self, &place); i++) {
            expr_choice choice = {self, kinds[kind].of_expr, false};
            if (kinds[kind].of_insns ? kinds[kind].of_insns(self, place)
                                     : rewrite_at(self, place, mutate_once, &choice))
                return kinds[kind].name;
        }
    }
    return NULL;
}
