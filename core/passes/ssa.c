/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Builds pruned SSA form for the virtual registers, after Cytron and others, in three steps.

   1. Every write is made to define a whole register. A write of a part goes to a new register,
      which a further insn merges with the old value; an auto-modification becomes an addition.
   2. A register gets a phi in each block of its definitions' iterated dominance frontier that it
      is live into.
   3. A walk of the dominator tree renames. A register's first definition keeps its number. Where
      its value is undefined it reads as zero, since in SSA form every use has a definition. */
#include "core/analysis/dominators.h"
#include "core/analysis/liveness.h"
#include "core/passes/rewrite.h"
#include "core/text/parse_modes.h"

/* Step 1. */

typedef struct replacement {
    const mir_expr *old, *new;
} replacement;

typedef struct splitter {
    mir_editor *editor;
    const mir_insn *insn;
    mir_item_list *items; /* What comes before the insn goes straight here. */
    mir_item_list after;
    MIR_LIST(replacement) made;
} splitter;

static void add_set(splitter *split, mir_item_list *list, const mir_expr *place,
                    const mir_expr *value)
{
    mir_append(split->editor, list, mir_new_copy(split->editor, split->insn, place, value), NULL);
}

/* An operand may be the place inside a strict_low_part or a bit field. */
static const mir_expr *recall(const splitter *split, const mir_expr *old)
{
    for (unsigned i = 0; i < split->made.count; i++) {
        const mir_expr *known = split->made.items[i].old;
        if (known == old || (known->code > MIR_SUBREG && known->args[0] == old))
            return split->made.items[i].new;
    }
    return NULL;
}

static const mir_expr *remember(splitter *split, const mir_expr *old, const mir_expr *new)
{
    *MIR_PUSH(split->editor->arena, &split->made) = (replacement){old, new};
    return new;
}

static const mir_expr *split_auto_modify(void *context, const mir_expr *mem)
{
    splitter *split = context;
    const mir_expr *address = mem->code == MIR_MEM ? mem->args[0] : NULL;
    if (!address || !mir_is_auto_modify(address) || !mir_is_virtual(address->args[0]))
        return NULL;
    if (recall(split, mem))
        return recall(split, mem);
    mir_pool *pool = split->editor->pool;
    const mir_expr *base = address->args[0];
    mir_code code = address->code;
    int64_t step =
        code == MIR_PRE_INC || code == MIR_POST_INC ? mir_mem_size(mem) : -mir_mem_size(mem);
    const mir_expr *next = mir_new_register(split->editor, base->mode);
    add_set(split, split->items, next,
            address->count == 2
                ? address->args[1]
                : mir_binary(pool, MIR_PLUS, base->mode, base, mir_const(pool, step)));
    add_set(split, &split->after, base, next);
    mir_expr draft = *mem;
    draft.args =
        code == MIR_PRE_INC || code == MIR_PRE_DEC || code == MIR_PRE_MODIFY ? &next : &base;
    return remember(split, mem, mir_intern_expr(pool, &draft));
}

typedef MIR_LIST(const mir_expr *) piece_list;

/* Bytes [first, end) of a register, in aligned pieces. */
static void add_pieces(splitter *split, piece_list *pieces, const mir_expr *reg, uint32_t first,
                       uint32_t end)
{
    enum { LARGEST_PIECE = 16 };
    while (first < end) {
        uint32_t size = LARGEST_PIECE;
        while (first % size || size > end - first)
            size /= 2;
        const mir_mode *mode = mir_integer_mode(split->editor->pool, size);
        if (!mode)
            mir_refuse(split->editor, split->insn, "has no integer mode for a part of this write");
        *MIR_PUSH(split->editor->arena, pieces) = mir_subreg(split->editor, mode, reg, first);
        first += size;
    }
}

/* Gives `place`, a register or a subreg of one, a value, and keeps the rest of the register. */
static void add_insertion(splitter *split, const mir_expr *place, const mir_expr *value)
{
    const mir_expr *reg = place->code == MIR_SUBREG ? place->args[0] : place;
    if (place->mode->size >= reg->mode->size) {
        add_set(split, &split->after, place, value);
        return;
    }
    if ((uint64_t)place->number > reg->mode->size - place->mode->size)
        mir_refuse(split->editor, split->insn, "cannot follow a write outside its register");
    piece_list pieces = {0};
    uint32_t first = (uint32_t)place->number;
    add_pieces(split, &pieces, reg, 0, first);
    *MIR_PUSH(split->editor->arena, &pieces) = value;
    add_pieces(split, &pieces, reg, first + place->mode->size, reg->mode->size);
    mir_expr draft = {.code = MIR_MERGE, .mode = reg->mode, .args = pieces.items};
    draft.count = (uint16_t)pieces.count;
    add_set(split, &split->after, reg, mir_intern_expr(split->editor->pool, &draft));
}

/* The place that holds a bit field, once the field has been given `value`. */
static const mir_expr *with_field(splitter *split, const mir_expr *field, const mir_expr *value)
{
    mir_pool *pool = split->editor->pool;
    const mir_expr *whole = field->args[0];
    const mir_mode *mode = whole->mode;
    const mir_expr *spare =
        mir_binary(pool, MIR_MINUS, mode, mir_const(pool, mode->precision), field->args[1]);
    const mir_expr *position = field->args[2];
    if (split->editor->function->machine->bits_big_endian)
        position = mir_binary(pool, MIR_MINUS, mode, spare, position);
    const mir_expr *mask = mir_binary(pool, MIR_LSHIFTRT, mode, mir_const(pool, -1), spare);
    mask = mir_binary(pool, MIR_ASHIFT, mode, mask, position);
    if (value->mode->size != mode->size)
        value = mir_unary(pool, value->mode->size < mode->size ? MIR_ZERO_EXTEND : MIR_TRUNCATE,
                          mode, value);
    value = mir_binary(pool, MIR_ASHIFT, mode, value, position);
    return mir_binary(pool, MIR_IOR, mode, mir_binary(pool, MIR_AND, mode, value, mask),
                      mir_binary(pool, MIR_AND, mode, whole, mir_unary(pool, MIR_NOT, mode, mask)));
}

/* Whether a write of a subreg keeps any of its register. */
static bool keeps_rest(const mir_expr *subreg)
{
    uint64_t piece = subreg->span ? subreg->span : 1;
    uint64_t end = ((uint64_t)subreg->number + subreg->mode->size + piece - 1) / piece * piece;
    return (uint64_t)subreg->number >= piece || end < subreg->args[0]->mode->size;
}

static const mir_expr *split_partial_write(void *context, const mir_expr *place)
{
    splitter *split = context;
    const mir_expr *known = recall(split, place);
    if (known || place->code < MIR_SUBREG || place->code > MIR_SIGN_EXTRACT)
        return known;
    const mir_expr *part = place->code == MIR_SUBREG ? place : place->args[0];
    if (!mir_is_virtual(part->code == MIR_SUBREG ? part->args[0] : part) ||
        (part == place && !keeps_rest(place)))
        return NULL;
    bool is_field = place->code >= MIR_ZERO_EXTRACT;
    const mir_mode *mode = is_field && place->mode->size ? place->mode : part->mode;
    const mir_expr *fresh = mir_new_register(split->editor, mode);
    add_insertion(split, part, is_field ? with_field(split, place, fresh) : fresh);
    return remember(split, place, fresh);
}

static bool writes_virtual(const mir_insn *insn, unsigned manner)
{
    for (uint32_t r = 0; r < insn->ref_count; r++)
        if (mir_is_virtual(insn->refs[r].expr) && (insn->refs[r].flags & MIR_REF_DEF) &&
            (insn->refs[r].flags & manner))
            return true;
    return false;
}

static void split_writes(mir_editor *editor, mir_block *block)
{
    enum { NOT_WHOLE = MIR_REF_PARTIAL | MIR_REF_ADDRESS };
    mir_item_list items = {0};
    uint32_t terminator = mir_terminator_of(block);
    for (uint32_t i = 0; i < block->item_count; i++) {
        const mir_insn *insn = block->items[i].insn;
        splitter split = {.editor = editor, .insn = insn, .items = &items};
        if (writes_virtual(insn, MIR_REF_CONDITIONAL))
            mir_refuse(editor, insn, "cannot rename a register that is written under a predicate");
        if (writes_virtual(insn, NOT_WHOLE))
            insn = mir_rewrite_insn(
                &(mir_rewriter){editor, &split, split_auto_modify, split_partial_write}, insn);
        if (writes_virtual(insn, NOT_WHOLE) || (i == terminator && split.after.count))
            mir_refuse(editor, split.insn, "cannot make this insn write whole registers");
        mir_append(editor, &items, insn, &block->items[i]);
        for (unsigned a = 0; a < split.after.count; a++)
            *MIR_PUSH(editor->arena, &items) = split.after.items[a];
    }
    mir_set_items(block, &items);
}

/* The entry block must not need a phi. */
static void separate_entry(mir_editor *editor)
{
    mir_function *function = editor->function;
    uint32_t count = function->block_count;
    mir_block *blocks = MIR_NEW(editor->arena, mir_block, count + 1);
    uint32_t *order = MIR_NEW(editor->arena, uint32_t, count + 1);
    memcpy(blocks, function->blocks, count * sizeof *blocks);
    blocks[count] = mir_new_block(editor, false);
    blocks[count].flags = blocks[0].flags & MIR_BLOCK_COLD;
    blocks[count].successors = &(mir_edge){0, MIR_EDGE_FALLTHROUGH};
    blocks[count].successor_count = 1;
    for (uint32_t b = 0; b <= count; b++)
        order[b] = b ? b - 1 : count;
    mir_lay_out(editor, blocks, order, count + 1);
}

/* Step 2. */

typedef MIR_LIST(uint32_t) block_list;

typedef struct variable {
    const mir_mode *mode; /* The widest that it has. */
    block_list written_in;
    bool number_taken;
    uint32_t name;  /* The register that holds its value now, or 0 if it is undefined. */
    uint32_t block; /* Where it got that name. */
    uint32_t next_name, next_insn; /* What the insn with that count is defining. */
    const mir_expr *zero;
} variable;

typedef struct phi {
    uint32_t variable;
    const mir_expr *result;
    const mir_expr **values; /* One for each incoming edge. */
} phi;

typedef struct old_name {
    uint32_t variable, name, block;
} old_name;

typedef struct builder {
    mir_editor *editor;
    mir_function *function;
    const mir_dominators *tree;
    const mir_liveness *liveness;
    variable *variables;  /* By register. */
    MIR_LIST(phi) * phis; /* By block. */
    MIR_LIST(old_name) undo;
    mir_item_list zeroes;
    uint32_t block, insn_count;
} builder;

static bool is_reached(const builder *build, uint32_t block)
{
    return build->tree->preorder[block] != MIR_NONE;
}

static void add_block(mir_arena *arena, block_list *list, uint32_t block)
{
    if (list->count == 0 || list->items[list->count - 1] != block)
        *MIR_PUSH(arena, list) = block;
}

static void find_variables(builder *build, uint32_t b)
{
    const mir_block *block = &build->function->blocks[b];
    for (uint32_t i = 0; i < block->item_count; i++) {
        const mir_insn *insn = block->items[i].insn;
        mir_touch(build->editor, insn);
        for (uint32_t r = 0; r < insn->ref_count; r++) {
            variable *each = &build->variables[insn->refs[r].reg];
            if (!each->mode || each->mode->size < insn->refs[r].expr->mode->size)
                each->mode = insn->refs[r].expr->mode;
            if (insn->refs[r].flags & MIR_REF_DEF)
                add_block(build->editor->arena, &each->written_in, b);
        }
    }
}

static block_list *find_frontiers(const builder *build)
{
    const mir_function *function = build->function;
    block_list *frontiers = MIR_NEW(build->editor->arena, block_list, function->block_count);
    for (uint32_t b = 0; b < function->block_count; b++) {
        for (uint32_t p = 0; p < function->blocks[b].predecessor_count; p++) {
            uint32_t runner = function->blocks[b].predecessors[p].block;
            if (!is_reached(build, runner))
                continue;
            for (; runner != build->tree->parent[b]; runner = build->tree->parent[runner]) {
                unsigned before = frontiers[runner].count;
                add_block(build->editor->arena, &frontiers[runner], b);
                if (frontiers[runner].count == before)
                    break;
            }
        }
    }
    return frontiers;
}

/* `seen` holds for each block the last register whose frontier it was found in. */
static void place_phis(builder *build, const block_list *frontiers, uint32_t *seen, uint32_t reg)
{
    mir_arena *arena = build->editor->arena;
    block_list *work = &build->variables[reg].written_in;
    while (work->count) {
        const block_list *frontier = &frontiers[work->items[--work->count]];
        for (unsigned i = 0; i < frontier->count; i++) {
            uint32_t join = frontier->items[i];
            if (seen[join] == reg || !mir_live_in(build->liveness, join, reg))
                continue;
            seen[join] = reg;
            uint32_t edges = build->function->blocks[join].predecessor_count;
            *MIR_PUSH(arena, &build->phis[join]) =
                (phi){reg, NULL, MIR_NEW(arena, const mir_expr *, edges)};
            *MIR_PUSH(arena, work) = join;
        }
    }
}

/* Step 3. */

static uint32_t new_name(builder *build, uint32_t reg)
{
    if (build->variables[reg].number_taken)
        return (uint32_t)mir_new_register(build->editor, &mir_void_mode)->number;
    build->variables[reg].number_taken = true;
    return reg;
}

static void bind(builder *build, uint32_t reg, uint32_t name)
{
    variable *each = &build->variables[reg];
    *MIR_PUSH(build->editor->arena, &build->undo) = (old_name){reg, each->name, each->block};
    each->name = name;
    each->block = build->block;
}

static const mir_expr *value_of(builder *build, uint32_t reg, const mir_mode *mode)
{
    mir_editor *editor = build->editor;
    variable *each = &build->variables[reg];
    if (!each->name && !each->zero) {
        each->zero = mir_new_register(editor, each->mode ? each->mode : mode);
        mir_append(editor, &build->zeroes,
                   mir_new_copy(editor, NULL, each->zero, mir_const(editor->pool, 0)), NULL);
    }
    return mir_reg(editor->pool, mode, each->name ? each->name : (uint32_t)each->zero->number, 0);
}

static const mir_expr *rename_read(void *context, const mir_expr *value)
{
    if (!(value->has & MIR_HAS_VIRTUAL))
        return value;
    return mir_is_virtual(value) ? value_of(context, (uint32_t)value->number, value->mode) : NULL;
}

static const mir_expr *rename_write(void *context, const mir_expr *place)
{
    builder *build = context;
    if (!mir_is_virtual(place))
        return NULL;
    variable *each = &build->variables[place->number];
    if (each->next_insn != build->insn_count) {
        each->next_insn = build->insn_count;
        each->next_name = new_name(build, (uint32_t)place->number);
    }
    return mir_reg(build->editor->pool, place->mode, each->next_name, 0);
}

/* A debug use earns no phi, so the current name may be out of date where the register is dead. */
static bool is_unknown(void *context, uint32_t reg)
{
    const builder *build = context;
    const variable *each = &build->variables[reg];
    return !each->name ||
           (each->block != build->block && !mir_live_in(build->liveness, build->block, reg));
}

static const mir_insn *rename_insn(builder *build, const mir_insn *insn)
{
    build->insn_count++;
    if (insn->kind == MIR_INSN_DEBUG)
        insn = mir_drop_debug_uses(build->editor, insn, is_unknown, build);
    const mir_insn *renamed =
        mir_rewrite_insn(&(mir_rewriter){build->editor, build, rename_read, rename_write}, insn);
    /* If an insn both clobbers and sets a register, the value that it sets counts. */
    for (int sets = 0; sets < 2; sets++) {
        unsigned wanted = sets ? MIR_REF_DEF : MIR_REF_DEF | MIR_REF_CLOBBER;
        for (uint32_t r = 0; r < insn->ref_count; r++) {
            const mir_ref *ref = &insn->refs[r];
            if (mir_is_virtual(ref->expr) &&
                (ref->flags & (MIR_REF_DEF | MIR_REF_CLOBBER)) == wanted)
                bind(build, ref->reg, sets ? build->variables[ref->reg].next_name : 0);
        }
    }
    return renamed;
}

/* Predecessors are in the order of their blocks. */
static uint32_t first_edge_from(const mir_block *block, uint32_t from)
{
    uint32_t low = 0;
    for (uint32_t high = block->predecessor_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (block->predecessors[middle].block < from)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void feed_phis(builder *build, uint32_t to)
{
    const mir_block *block = &build->function->blocks[to];
    for (uint32_t p = first_edge_from(block, build->block);
         p < block->predecessor_count && block->predecessors[p].block == build->block; p++) {
        for (unsigned i = 0; i < build->phis[to].count; i++) {
            phi *each = &build->phis[to].items[i];
            each->values[p] =
                value_of(build, each->variable, build->variables[each->variable].mode);
        }
    }
}

static void rename_block(builder *build, uint32_t b)
{
    mir_block *block = &build->function->blocks[b];
    build->block = b;
    for (unsigned i = 0; i < build->phis[b].count; i++) {
        phi *each = &build->phis[b].items[i];
        uint32_t name = new_name(build, each->variable);
        each->result = mir_reg(build->editor->pool, build->variables[each->variable].mode, name, 0);
        bind(build, each->variable, name);
    }
    mir_item_list items = {0};
    for (uint32_t i = 0; i < block->item_count; i++)
        mir_append(build->editor, &items, rename_insn(build, block->items[i].insn),
                   &block->items[i]);
    mir_set_items(block, &items);
    for (uint32_t s = 0; s < block->successor_count; s++)
        if (block->successors[s].block != MIR_EXIT)
            feed_phis(build, block->successors[s].block);
}

static void unbind(builder *build, unsigned mark)
{
    while (build->undo.count > mark) {
        old_name old = build->undo.items[--build->undo.count];
        build->variables[old.variable].name = old.name;
        build->variables[old.variable].block = old.block;
    }
}

/* The tree can be too deep to recurse on. A block that is not reached is a tree of its own. */
static void rename_tree(builder *build, uint32_t root, unsigned *marks)
{
    const mir_dominators *tree = build->tree;
    for (uint32_t b = root;;) {
        marks[b] = build->undo.count;
        rename_block(build, b);
        if (tree->first_child[b] != MIR_NONE) {
            b = tree->first_child[b];
            continue;
        }
        while (b != root && tree->next_sibling[b] == MIR_NONE)
            b = tree->parent[b];
        unbind(build, marks[b]);
        if (b == root)
            return;
        b = tree->next_sibling[b];
    }
}

static const mir_insn *make_phi(const builder *build, const mir_block *block, const phi *each)
{
    mir_editor *editor = build->editor;
    const mir_expr **blocks = MIR_NEW(editor->arena, const mir_expr *, block->predecessor_count);
    uint32_t count = 0;
    for (uint32_t p = 0; p < block->predecessor_count; p++) {
        uint32_t from = block->predecessors[p].block;
        if (editor->phis->pair_for_each_block && p > 0 && block->predecessors[p - 1].block == from)
            continue;
        mir_expr name = {.code = MIR_BLOCK, .mode = &mir_void_mode};
        name.number = build->function->blocks[from].id;
        blocks[count] = mir_intern_expr(editor->pool, &name);
        each->values[count++] = each->values[p];
    }
    if (count >= UINT16_MAX / 2)
        mir_refuse(editor, NULL, "cannot make a phi for a block with so many predecessors");
    const mir_insn *insn =
        editor->phis->make(editor->pool, build->function->machine, mir_new_uid(editor),
                           each->result, each->values, blocks, count);
    mir_touch(editor, insn);
    return insn;
}

static void add_heads(builder *build, uint32_t b)
{
    mir_block *block = &build->function->blocks[b];
    mir_item_list items = b == 0 ? build->zeroes : (mir_item_list){0};
    for (unsigned i = 0; i < build->phis[b].count; i++)
        mir_append(build->editor, &items, make_phi(build, block, &build->phis[b].items[i]), NULL);
    for (uint32_t i = 0; i < block->item_count; i++)
        *MIR_PUSH(build->editor->arena, &items) = block->items[i];
    mir_set_items(block, &items);
}

void mir_build_ssa(mir_editor *editor)
{
    mir_function *function = editor->function;
    mir_arena *arena = editor->arena;
    if (function->blocks[0].predecessor_count)
        separate_entry(editor);
    uint32_t count = function->block_count;
    for (uint32_t b = 0; b < count; b++)
        split_writes(editor, &function->blocks[b]);
    mir_relink(editor);

    mir_subject subject = {.function = function, .arena = arena};
    builder build = {.editor = editor, .function = function};
    build.tree = mir_dominators_of(&subject);
    build.liveness = mir_liveness_of(&subject);
    build.variables = MIR_NEW(arena, variable, function->register_limit);
    build.phis = mir_allocate(arena, count, sizeof *build.phis);
    for (uint32_t b = 0; b < count; b++)
        find_variables(&build, b);
    const block_list *frontiers = find_frontiers(&build);
    uint32_t *seen = MIR_NEW(arena, uint32_t, count);
    for (uint32_t reg = function->machine->register_count; reg < function->register_limit; reg++)
        place_phis(&build, frontiers, seen, reg);

    unsigned *marks = MIR_NEW(arena, unsigned, count);
    for (uint32_t b = 0; b < count; b++)
        if (b == 0 || !is_reached(&build, b))
            rename_tree(&build, b, marks);
    for (uint32_t b = 0; b < count; b++)
        add_heads(&build, b);
}
