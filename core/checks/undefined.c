/* SPDX-License-Identifier: GPL-3.0-or-later */
/* undef-use and clobbered-use.

   State: for each hard register, the lanes that hold nothing on some path. A write gives a value to
   all of a register, since code freely moves more bytes than matter. A clobber or a call takes it
   away. States only grow, so the first bad read that a sweep meets is a real one.

   After allocation, notes say which undefined values are the source's own. Before it, the capture
   from before the pass does. */
#include "core/analysis/rows.h"
#include "core/analysis/steps.h"
#include "core/checks/checks.h"
#include "core/checks/source_undefined.h"
#include "core/text/print.h"

typedef struct definedness {
    const mir_inspection *inspection;
    const mir_function *function;
    const mir_order *order;
    uint32_t count; /* Of hard registers, up to the last that is followed. */
    uint32_t stride;
    mir_lanes *judged; /* All lanes of the registers that are followed. */
    mir_lanes *starts; /* A row for each block. */
    mir_map clobbers;  /* The row that each convention destroys. */
    bool *waiting;     /* For each block. */
    bool again;        /* A block that the sweep has passed is waiting. */
    mir_source_notes source;
    bool skipped; /* Some read could not be judged. */
    /* Before allocation. `read_before` says for each register whether the function before the pass
       reads it while it is undefined. It is null until it is needed. */
    bool *read_before;
    bool fills_read_before; /* This flow is of that function, and reports nothing. */
    mir_pass_facts earlier;
} definedness;

static bool solve(definedness *flow, mir_subject *subject);

static mir_lanes *new_row(const definedness *flow)
{
    return MIR_NEW(flow->inspection->scratch, mir_lanes, flow->stride);
}

static void define(const definedness *flow, mir_lanes *row, const mir_expr *reg)
{
    for (uint32_t i = 0; reg && reg->code == MIR_REG && i < reg->span; i++)
        if (reg->number + i < flow->count)
            row[reg->number + i] = 0;
}

static void define_all(const definedness *flow, mir_lanes *row, const mir_expr_list *list)
{
    for (uint32_t i = 0; i < list->count; i++)
        define(flow, row, list->items[i]);
}

/* Fixed registers other than the flags are not judged: conventions that no insn shows set them. */
static void choose_registers(definedness *flow)
{
    const mir_function *function = flow->function;
    unsigned ignored = MIR_REGISTER_GLOBAL | MIR_REGISTER_SOFT | MIR_REGISTER_ZERO;
    if (function->properties & MIR_REGISTER_STACKED)
        ignored |= MIR_REGISTER_STACK;
    mir_lanes *judged = flow->judged = new_row(flow);
    for (uint32_t reg = 0; reg < flow->count; reg++) {
        unsigned flags = function->machine->registers[reg].flags;
        if (!(flags & ignored) && ((flags & MIR_REGISTER_FLAGS) || !(flags & MIR_REGISTER_FIXED)))
            judged[reg] = MIR_ALL_LANES;
    }
    const mir_machine *machine = function->machine;
    if (machine->stack_pointer != MIR_NONE)
        judged[machine->stack_pointer] = 0;
    if (machine->frame_pointer != MIR_NONE && (function->abi.flags & MIR_FUNCTION_FRAME_POINTER))
        judged[machine->frame_pointer] = 0;
    while (flow->count > 1 && !judged[flow->count - 1])
        flow->count--;
    flow->stride = mir_stride_for(flow->count);
}

static void fill_entry(const definedness *flow, mir_lanes *row)
{
    const mir_function *function = flow->function;
    memcpy(row, flow->judged, flow->stride);
    define_all(flow, row, &function->abi.arguments);
    define(flow, row, function->abi.return_address);
    if (function->machine->pic_register < flow->count)
        row[function->machine->pic_register] = 0;
    define_all(flow, row, &(mir_expr_list){flow->source.given.items, flow->source.given.count});
    for (uint32_t reg = 0; (function->properties & MIR_FRAME_LAID_OUT) && reg < flow->count; reg++)
        if (function->abi.convention->preserved[reg])
            row[reg] = 0;
}

static const mir_lanes *clobbered_by(definedness *flow, const mir_convention *convention)
{
    mir_map_value *known =
        mir_map_at(flow->inspection->scratch, &flow->clobbers, (uintptr_t)convention);
    if (!known->pointer) {
        mir_lanes *lanes = known->pointer = new_row(flow);
        for (uint32_t reg = 0; reg < flow->count; reg++)
            lanes[reg] =
                flow->judged[reg] & mir_lanes_clobbered(flow->function->machine, convention, reg);
    }
    return known->pointer;
}

/* A routine that the prologue calls has a convention of its own. What a predicated insn destroys
   may be read under the opposite predicate. */
static bool applies_convention(const mir_item *item)
{
    return mir_item_calls(item) && !item->insn->predicate &&
           !(item->insn->flags & MIR_INSN_PROLOGUE);
}

static bool is_clobber(const mir_ref *ref)
{
    return (ref->flags & (MIR_REF_CLOBBER | MIR_REF_CONDITIONAL | MIR_REF_PARTIAL)) ==
           MIR_REF_CLOBBER;
}

static bool is_write(const mir_ref *ref)
{
    return (ref->flags & (MIR_REF_DEF | MIR_REF_CLOBBER)) == MIR_REF_DEF;
}

/* What an item leaves in the lanes that `read` needs. */
typedef enum outcome { UNTOUCHED, WRITTEN, DESTROYED } outcome;

static outcome outcome_of(definedness *flow, const mir_item *item, const mir_ref *read)
{
    const mir_insn *insn = item->insn;
    outcome result = UNTOUCHED;
    if (applies_convention(item) &&
        (clobbered_by(flow, insn->call->convention)[read->reg] & read->lanes))
        result = DESTROYED;
    for (const mir_ref *ref = insn->refs; ref < insn->refs + insn->ref_count; ref++) {
        if (ref->reg != read->reg || !mir_item_has_ref(item, ref))
            continue;
        if (is_write(ref))
            return WRITTEN;
        result = is_clobber(ref) ? DESTROYED : result;
    }
    return result;
}

/* Searches back from item `end` of a block for an insn that destroys what `read` needs. */
static const mir_insn *find_destroyer(definedness *flow, uint32_t first, uint32_t end,
                                      const mir_ref *read)
{
    mir_arena *arena = flow->inspection->scratch;
    bool *seen = MIR_NEW(arena, bool, flow->function->block_count);
    MIR_LIST(uint32_t) queue = {0};
    *MIR_PUSH(arena, &queue) = first;
    for (unsigned next = 0; next < queue.count; next++) {
        const mir_block *block = &flow->function->blocks[queue.items[next]];
        outcome last = UNTOUCHED;
        uint32_t i = next ? block->item_count : end;
        while (i > 0 && last == UNTOUCHED)
            last = outcome_of(flow, &block->items[--i], read);
        if (last == DESTROYED)
            return block->items[i].insn;
        for (uint32_t p = 0; last == UNTOUCHED && p < block->predecessor_count; p++) {
            uint32_t from = block->predecessors[p].block;
            if (!seen[from] && flow->order->rank[from] != MIR_NONE)
                *MIR_PUSH(arena, &queue) = from;
            seen[from] = true;
        }
    }
    return NULL;
}

/* Returns whether the finding was wanted. */
static bool report(definedness *flow, uint32_t block, uint32_t index, const mir_ref *read,
                   mir_lanes missing)
{
    mir_findings *findings = flow->inspection->findings;
    const mir_block *within = &flow->function->blocks[block];
    const mir_insn *insn = within->items[index].insn;
    const mir_insn *destroyer = find_destroyer(flow, block, mir_step_start(within, index), read);
    const char *name =
        mir_show_register(flow->inspection->scratch, flow->function->machine, read->reg);
    if (!destroyer)
        return mir_report(findings, MIR_CHECK_UNDEF_USE, block, insn,
                          "reads %s, which is not set on some path to here", name) != NULL;
    mir_finding *finding = mir_report(
        findings, MIR_CHECK_CLOBBERED_USE, block, insn, "reads %s after %s %u clobbers %s", name,
        destroyer->call ? "call" : "insn", destroyer->uid, missing & 1 ? "it" : "its upper part");
    mir_add_remark(findings, finding, (mir_remark){"clobbered by", destroyer, false});
    return finding != NULL;
}

/* Of a register or some of its elements, to another or to a spill slot. */
static bool is_copy(const mir_insn *insn)
{
    const mir_expr *set = insn->effect_count == 1 ? insn->effects[0] : NULL;
    if (!set || set->code != MIR_SET)
        return false;
    const mir_expr *source = set->args[1];
    if ((source->code == MIR_VEC_SELECT ? source->args[0] : source)->code != MIR_REG)
        return false;
    const mir_expr *place = set->args[0];
    return place->code == MIR_REG ||
           (place->code == MIR_MEM && (place->access->flags & MIR_ACCESS_SPILL));
}

/* The allocator saves every register of a wide value round a call, though some are not set yet. Its
   slots for that belong to no object, and have the frame's alias set. */
static bool is_caller_save(const mir_insn *insn, const mir_ref *read)
{
    const mir_expr *set = insn->effect_count == 1 ? insn->effects[0] : NULL;
    if (!set || set->code != MIR_SET || set->args[0]->code != MIR_MEM ||
        set->args[1] != read->expr || (read->flags & MIR_REF_ADDRESS))
        return false;
    const mir_access *slot = set->args[0]->access;
    return !slot->object && slot->alias_set && !(slot->flags & MIR_ACCESS_VOLATILE) &&
           !(insn->has & MIR_HAS_AUTO_MODIFY);
}

static bool is_excused(const definedness *flow, const mir_insn *insn, const mir_ref *read)
{
    const mir_source_notes *source = &flow->source;
    bool is_new = mir_is_new_insn(source, insn);
    if (mir_is_excused(source, insn))
        return true;
    if ((read->flags & MIR_REF_ADDRESS) && mir_may_lack_high_part(insn))
        return true;
    /* A register that was reserved for a vector length is set only where that is needed, but its
       copies stay. */
    if ((flow->function->properties & MIR_VECTORS_CONFIGURED) && is_copy(insn) &&
        read->expr->mode->kind == MIR_MODE_INT)
        return true;
    /* The allocator copies all of a wide value in order to replace a word of it, and later passes
     * split the copy. */
    bool may_be_part = !source->just_allocated || source->excused.count ||
                       read->expr->mode->size > flow->function->machine->word_size;
    if (is_new && ((may_be_part && is_copy(insn)) || is_caller_save(insn, read)))
        return true;
    /* A split builds a value in its destination, piece by piece, on top of whatever was there. */
    for (uint32_t r = 0; is_new && !(read->flags & MIR_REF_MARKER) && r < insn->ref_count; r++)
        if (insn->refs[r].reg == read->reg && is_write(&insn->refs[r]))
            return true;
    return false;
}

/* Condition codes are stored in whatever form the machine gives them. */
static bool is_whole_of(const mir_expr *value, const mir_expr *reg)
{
    return value == reg || (reg->mode->kind == MIR_MODE_CC && value->code == MIR_UNSPEC &&
                            value->count == 1 && value->args[0] == reg);
}

/* The memory that `insn` stores the register in as it is, or null. */
static const mir_expr *stored_in(const mir_insn *insn, const mir_ref *read)
{
    for (unsigned i = 0; i < insn->effect_count; i++) {
        const mir_expr *effect = insn->effects[i];
        if (effect->code == MIR_SET && effect->args[0]->code == MIR_MEM &&
            is_whole_of(effect->args[1], read->expr))
            return effect->args[0];
    }
    return NULL;
}

/* A pattern may name its own early output, to describe a later step of its work. */
static bool reads_own_output(const mir_insn *insn, const mir_ref *read)
{
    for (unsigned i = 0; i < insn->operand_count; i++)
        if (insn->operands[i].value == read->expr &&
            (insn->operands[i].flags & (MIR_OPERAND_EARLY_CLOBBER | MIR_OPERAND_USE)) ==
                MIR_OPERAND_EARLY_CLOBBER)
            return insn->has & MIR_HAS_VOLATILE;
    return false;
}

/* True if the insn depends on the `missing` lanes of the register, which hold nothing. */
static bool needs_value(const definedness *flow, const mir_insn *insn, const mir_ref *read,
                        mir_lanes missing)
{
    /* A tail call also names what the epilogue restores, or will restore once it exists. */
    bool restored = flow->function->abi.convention->preserved[read->reg] ||
                    read->reg == mir_link_register(flow->function);
    bool argument = insn->call && !((insn->call->flags & MIR_CALL_SIBLING) && restored);
    /* A USE computes nothing, and prologues save registers whatever they hold. */
    if (((read->flags & MIR_REF_MARKER) && !argument) ||
        (insn->flags & (MIR_INSN_PROLOGUE | MIR_INSN_EPILOGUE)) || reads_own_output(insn, read))
        return false;
    /* Scalar work is done in whole vector registers, so upper lanes count only where they escape.
     */
    const mir_expr *memory = stored_in(insn, read);
    if (!(missing & 1))
        return argument || (memory && !(memory->access->flags & MIR_ACCESS_SPILL));
    /* A push of any register at all is a short way to move the stack pointer. */
    return !memory || !mir_is_auto_modify(memory->args[0]) ||
           memory->args[0]->args[0]->number != flow->function->machine->stack_pointer;
}

/* True if the notes do not tell whether the undefined value is the source's own. */
static bool may_be_from_source(const definedness *flow, const mir_insn *insn, uint32_t reg)
{
    const mir_source_notes *source = &flow->source;
    /* Just after allocation, every old insn that may read one is named. */
    if (source->excused.count && (source->just_allocated || source->reads_undefined))
        return mir_is_new_insn(source, insn);
    return mir_map_get(&source->held_undefined, reg).number ||
           (source->reads_undefined &&
            !(flow->function->machine->registers[reg].flags & MIR_REGISTER_FLAGS));
}

/* A pass may keep every register that looks live in a pseudo, round code that it inserts. */
static bool is_only_put_back(const mir_function *function, const mir_insn *insn)
{
    if (!is_copy(insn) || !mir_is_virtual(insn->effects[0]->args[0]))
        return false;
    const mir_expr *const *saved = insn->effects[0]->args;
    for (const mir_block *block = function->blocks;
         block < function->blocks + function->block_count; block++)
        for (const mir_item *item = block->items; item < block->items + block->item_count; item++)
            if (mir_insn_runs(item->insn) && mir_reads_result_of(item->insn, insn) &&
                !(is_copy(item->insn) && item->insn->effects[0]->args[0] == saved[1]))
                return false;
    return true;
}

static bool is_fault_of_early_pass(definedness *flow, const mir_insn *insn, const mir_ref *read)
{
    const mir_machine *machine = flow->function->machine;
    if (flow->fills_read_before) {
        flow->read_before[read->reg] = true;
        return false;
    }
    if (!flow->read_before) {
        flow->read_before = MIR_NEW(flow->inspection->scratch, bool, machine->register_count);
        definedness old = {.inspection = flow->inspection,
                           .read_before = flow->read_before,
                           .fills_read_before = true};
        solve(&old, flow->inspection->before);
    }
    if (flow->read_before[read->reg] || is_excused(flow, insn, read) ||
        is_only_put_back(flow->function, insn))
        return false;
    return (machine->registers[read->reg].flags & MIR_REGISTER_FLAGS) ||
           !mir_source_explains(&flow->earlier, insn);
}

/* Returns whether the read of an undefined value is a fault. */
static bool is_fault(definedness *flow, const mir_insn *insn, const mir_ref *read)
{
    if (!(flow->function->properties & MIR_NO_VREGS))
        return is_fault_of_early_pass(flow, insn, read);
    mir_undefined_reads *seen = flow->inspection->undefined_reads;
    if (is_excused(flow, insn, read)) {
        if (read->reg < sizeof seen->registers * 8)
            seen->registers[read->reg / 64] |= (uint64_t)1 << (read->reg % 64);
        else
            seen->lost_track = true;
        return false;
    }
    if (!may_be_from_source(flow, insn, read->reg))
        return true;
    seen->lost_track = flow->skipped = true;
    return false;
}

/* Returns false after a finding. */
static bool judge_reads(definedness *flow, uint32_t block, uint32_t index, const mir_lanes *lanes)
{
    const mir_item *item = &flow->function->blocks[block].items[index];
    const mir_insn *insn = item->insn;
    for (const mir_ref *ref = insn->refs; ref < insn->refs + insn->ref_count; ref++)
        if (ref->reg < flow->count && (lanes[ref->reg] & ref->lanes) && mir_ref_reads_old(ref) &&
            mir_item_has_ref(item, ref) && needs_value(flow, insn, ref, lanes[ref->reg]) &&
            is_fault(flow, insn, ref)) {
            if (report(flow, block, index, ref, lanes[ref->reg]))
                return false;
            /* Its check is off. One search for each register is enough. */
            flow->judged[ref->reg] = 0;
        }
    return true;
}

static void destroy(definedness *flow, const mir_item *item, mir_lanes *row)
{
    const mir_insn *insn = item->insn;
    if (applies_convention(item))
        mir_unite_rows(row, clobbered_by(flow, insn->call->convention), flow->stride);
    for (const mir_ref *ref = insn->refs; ref < insn->refs + insn->ref_count; ref++)
        if (is_clobber(ref) && ref->reg < flow->count && mir_item_has_ref(item, ref))
            row[ref->reg] = flow->judged[ref->reg];
}

static void write(const definedness *flow, const mir_item *item, mir_lanes *row)
{
    const mir_insn *insn = item->insn;
    for (const mir_ref *ref = insn->refs; ref < insn->refs + insn->ref_count; ref++)
        if (is_write(ref) && ref->reg < flow->count && mir_item_has_ref(item, ref))
            row[ref->reg] = 0;
}

static bool runs(const mir_item *item, mir_when annulled)
{
    return mir_insn_runs(item->insn) && item->when != annulled;
}

/* Does a step of one plain insn. False, with nothing done, if it may read something undefined. */
static inline bool pass_plain_insn(const definedness *flow, const mir_insn *insn, mir_lanes *row)
{
    uint32_t count = flow->count;
    unsigned flags = 0;
    const mir_ref *end = insn->refs + insn->ref_count;
    for (const mir_ref *ref = insn->refs; ref < end; ref++) {
        flags |= ref->flags;
        if ((ref->flags & MIR_REF_USE) && ref->reg < count && (row[ref->reg] & ref->lanes))
            return false;
    }
    for (const mir_ref *ref = insn->refs; (flags & MIR_REF_CLOBBER) && ref < end; ref++)
        if (is_clobber(ref) && ref->reg < count)
            row[ref->reg] = flow->judged[ref->reg];
    for (const mir_ref *ref = insn->refs; ref < end; ref++)
        if (is_write(ref) && ref->reg < count)
            row[ref->reg] = 0;
    return true;
}

/* Takes `row` through a block. Returns false after a finding. */
static bool walk(definedness *flow, uint32_t index, mir_when annulled, mir_lanes *row)
{
    const mir_block *block = &flow->function->blocks[index];
    const mir_lanes *start = flow->starts + (size_t)index * flow->stride;
    const mir_lanes *judged = flow->judged;
    for (size_t i = 0, stride = flow->stride; i < stride; i += MIR_STRIP)
        mir_put_strip(row + i, mir_strip_at(start + i) & mir_strip_at(judged + i));
    for (uint32_t first = 0, end; first < block->item_count; first = end) {
        end = mir_step_end(block, first);
        const mir_item *item = &block->items[first];
        if (end == first + 1 &&
            (!mir_insn_runs(item->insn) ||
             (mir_is_plain_item(item) && pass_plain_insn(flow, item->insn, row))))
            continue;
        for (uint32_t i = first; i < end; i++)
            if (runs(&block->items[i], annulled) && !judge_reads(flow, index, i, row))
                return false;
        for (uint32_t i = first; i < end; i++)
            if (runs(&block->items[i], annulled))
                destroy(flow, &block->items[i], row);
        for (uint32_t i = first; i < end; i++)
            if (runs(&block->items[i], annulled))
                write(flow, &block->items[i], row);
    }
    return true;
}

/* Whoever takes an abnormal edge sets up the registers, so nothing flows along one. */
static void follow_edge(definedness *flow, uint32_t from, mir_edge edge, const mir_lanes *row)
{
    if (edge.block == MIR_EXIT || edge.kind == MIR_EDGE_ABNORMAL)
        return;
    if (edge.kind == MIR_EDGE_EXCEPTION) {
        mir_lanes *landed = MIR_COPY(flow->inspection->scratch, mir_lanes, row, flow->stride);
        define_all(flow, landed, &flow->function->abi.exception_data);
        define(flow, landed, flow->function->abi.return_address);
        row = landed;
    }
    if (mir_grow_row(flow->starts + (size_t)edge.block * flow->stride, row, flow->stride)) {
        flow->waiting[edge.block] = true;
        flow->again |= flow->order->rank[edge.block] <= flow->order->rank[from];
    }
}

static bool has_annulled_slot(const mir_block *block)
{
    for (uint32_t i = block->item_count; i-- > 0;) {
        if (block->items[i].when != MIR_ALWAYS)
            return true;
        if (block->items[i].bond == MIR_NEW_PACKET && mir_insn_runs(block->items[i].insn))
            break;
    }
    return false;
}

static bool visit(definedness *flow, uint32_t index, mir_lanes *row)
{
    const mir_block *block = &flow->function->blocks[index];
    bool forks = has_annulled_slot(block);
    if (!forks && !walk(flow, index, MIR_IF_TAKEN, row))
        return false;
    for (uint32_t s = 0; s < block->successor_count; s++) {
        mir_edge edge = block->successors[s];
        if (forks && !walk(flow, index, mir_annulled_on((mir_edge_kind)edge.kind), row))
            return false;
        follow_edge(flow, index, edge, row);
    }
    return true;
}

/* Returns false after a finding. */
static bool solve(definedness *flow, mir_subject *subject)
{
    mir_arena *arena = flow->inspection->scratch;
    const mir_function *function = flow->function = subject->function;
    flow->order = mir_order_of(subject);
    flow->count = function->machine->register_count;
    flow->stride = mir_stride_for(flow->count);
    flow->waiting = MIR_NEW_RAW(arena, bool, function->block_count);
    memset(flow->waiting, true, function->block_count);
    flow->source = mir_read_source_notes(arena, function);
    choose_registers(flow);
    flow->starts = mir_allocate(arena, function->block_count, flow->stride);
    fill_entry(flow, flow->starts);
    mir_lanes *row = new_row(flow);
    do {
        flow->again = false;
        for (uint32_t rank = 0; rank < flow->order->count; rank++) {
            uint32_t block = flow->order->blocks[rank];
            if (!flow->waiting[block])
                continue;
            flow->waiting[block] = false;
            if (!visit(flow, block, row))
                return false;
        }
    } while (flow->again);
    return true;
}

void mir_check_undefined(const mir_inspection *inspection)
{
    const mir_function *function = inspection->function;
    if (function->block_count == 0 ||
        !((function->properties & MIR_NO_VREGS) || mir_follows_early_pass(inspection)))
        return;
    definedness flow = {.inspection = inspection,
                        .earlier = {.pool = inspection->pool, .before = inspection->before}};
    if (solve(&flow, inspection->now) && flow.skipped) {
        mir_skip_check(inspection->findings, MIR_CHECK_UNDEF_USE, MIR_REASON_UNDEFINED_IN_SOURCE);
        mir_skip_check(inspection->findings, MIR_CHECK_CLOBBERED_USE,
                       MIR_REASON_UNDEFINED_IN_SOURCE);
    }
}
