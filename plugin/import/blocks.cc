/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Cuts the insn chain into blocks, and finds their edges from the insns alone: from labels, jump
   patterns and tables, exception notes and barriers. So the result is the same whether or not
   GCC still has a CFG, and can be held against that. GCC's blocks supply only names, sections,
   live-in sets, and the place where control falls out of a function that has no epilogue yet.

   In cfglayout mode there are no barriers, and a block may fall through to any other. Then GCC's
   blocks also say where each of ours ends, and its edges where it falls to. */
#include "plugin/import/state.h"

#include "df.h"
#include "except.h"
#include "insn-attr.h"
#include "output.h"

namespace
{

/* What the cut learned of a block, for the linking that follows. */
struct block_end {
    const mir_insn *branch; /* The insn with edges of its own that ends it, or null. */
    uint32_t next;          /* Where it falls: a block, MIR_EXIT or MIR_NONE. */
    basic_block falls_to;   /* In cfglayout mode, the block of GCC's that stands for `next`. */
};

struct cutter {
    mir_function *function;
    block_end *ends;
    mir_item *free_item;
    cycle_state *cycles; /* Null unless the code is laid out in cycles. */
    bool closed;         /* No further insn can join the last block. */
    bool cold;
    bool with_live_in;
    const rtx_insn *falls_out; /* The insn after which control leaves the function, or null. */
    uint32_t *starts; /* For each of GCC's blocks, 1 plus the index of ours that starts it. */
};

mir_block &last_block(const cutter &cut)
{
    return cut.function->blocks[cut.function->block_count - 1];
}

block_end &last_end(const cutter &cut)
{
    return cut.ends[cut.function->block_count - 1];
}

bool last_block_falls(const cutter &cut)
{
    return last_end(cut).next == cut.function->block_count;
}

void open_block(cutter &cut)
{
    uint32_t index = cut.function->block_count++;
    mir_block &block = last_block(cut);
    block = {};
    block.id = MIR_NONE;
    block.items = cut.free_item;
    block.flags = cut.cold ? MIR_BLOCK_COLD : 0;
    cut.ends[index] = {nullptr, index + 1, nullptr};
    cut.closed = false;
}

bool may_go_on(const mir_expr *target)
{
    if (target->code == MIR_IF_THEN_ELSE)
        return may_go_on(target->args[1]) || may_go_on(target->args[2]);
    return target->code == MIR_PC;
}

/* An insn whose effects do not say is taken to go on, unless a barrier follows. */
bool may_fall_through(const mir_insn *insn)
{
    if (insn->predicate)
        return true;
    if (insn->call)
        return !(insn->call->flags & MIR_CALL_SIBLING);
    const mir_expr *target = insn->kind == MIR_INSN_JUMP ? mir_jump_target(insn) : nullptr;
    return !target || may_go_on(target);
}

bool may_reach_handlers(const rtx_insn *insn)
{
    if (!nonlocal_goto_handler_labels || !CALL_P(insn))
        return false;
    const_rtx note = find_reg_note(insn, REG_EH_REGION, nullptr);
    return !note || !CONST_INT_P(XEXP(note, 0)) || INTVAL(XEXP(note, 0)) != INT_MIN;
}

inline bool has_edges(const mir_insn *insn)
{
    if (insn->kind == MIR_INSN_JUMP || (insn->flags & MIR_INSN_MAY_THROW))
        return true;
    return insn->call && ((insn->call->flags & MIR_CALL_SIBLING) ||
                          may_reach_handlers(importer.slots[insn->uid].rtl));
}

inline void add_item(cutter &cut, mir_item &item)
{
    /* What does not run stays behind a block's end if there is no path on to put it on. */
    bool is_same_step = item.bond == MIR_SAME_STEP && !cut.cycles;
    if (cut.closed && !is_same_step && (mir_insn_runs(item.insn) || last_block_falls(cut)))
        open_block(cut);
    cut.free_item++;
    if (last_block(cut).item_count++ == 0)
        item.bond = MIR_NEW_PACKET;
    if (item.bond != MIR_NEW_PACKET)
        cut.function->properties |= MIR_PACKETIZED;
    importer.slots[item.insn->uid].block = cut.function->block_count - 1;
}

void end_block_at(cutter &cut, const mir_insn *branch)
{
    last_end(cut).branch = branch;
    cut.closed = true;
    if (!may_fall_through(branch))
        last_end(cut).next = MIR_NONE;
}

[[gnu::noinline]] void add_packet(cutter &cut, rtx_insn *insn)
{
    mir_item *items = cut.free_item;
    uint32_t count = TARGET_EXPOSES_CYCLES && cut.cycles && NONDEBUG_INSN_P(insn)
                         ? import_cycles(*cut.cycles, insn, items)
                         : import_packet(insn, cut.function->properties & MIR_TRACKS_KILLS, items);
    for (mir_item *item = items; item != items + count; item++) {
        add_item(cut, *item);
        /* A branch in a delay slot is a fault for the checks to find, and ends nothing. */
        bool is_in_slot = DELAY_SLOTS && item + 1 != items + count;
        if (item->phase != MIR_ISSUE && !is_in_slot && !cut.closed && has_edges(item->insn))
            end_block_at(cut, item->insn);
    }
}

/* A bare CLOBBER is no instruction, so the filler of delay slots moves others past it at will. */
bool is_stale_clobber(const rtx_insn *insn)
{
    return DELAY_SLOTS && crtl->dbr_scheduled_p && NONJUMP_INSN_P(insn) && PATTERN(insn) &&
           GET_CODE(PATTERN(insn)) == CLOBBER && REG_P(XEXP(PATTERN(insn), 0));
}

/* Most insns only lengthen the block. */
[[gnu::always_inline]] inline void add_insn(cutter &cut, rtx_insn *insn)
{
    insn_slot &slot = slot_of(insn);
    if (is_stale_clobber(insn)) {
        slot.block = MIR_NONE;
        return;
    }
    if (cut.closed || cut.cycles || (cut.function->properties & MIR_TRACKS_KILLS) || !slot.insn ||
        sequence_in(insn) || has_edges(slot.insn)) {
        add_packet(cut, insn);
        return;
    }
    *cut.free_item++ = {slot.insn, 0, MIR_WHOLE, MIR_ALWAYS, MIR_NEW_PACKET, 0};
    last_block(cut).item_count++;
    slot.block = cut.function->block_count - 1;
}

/* A conditional jump keeps both its ways: one of them leads to __builtin_unreachable. */
void add_barrier(cutter &cut)
{
    const mir_insn *branch = last_end(cut).branch;
    if (branch && last_block_falls(cut) && (branch->predicate || mir_jump_target(branch)))
        open_block(cut);
    last_block(cut).flags |= MIR_BLOCK_BARRIER;
    if (last_end(cut).next != MIR_EXIT)
        last_end(cut).next = MIR_NONE;
    cut.closed = true;
}

void add_label(cutter &cut, const rtx_insn *label)
{
    /* This is a return address, which may stand before the shadow of its call. */
    if (cut.cycles && cut.cycles->in_flight && !cut.closed) {
        slot_of(label).block = MIR_NONE;
        return;
    }
    open_block(cut);
    last_block(cut).label = INSN_UID(label);
    if (LABEL_ALT_ENTRY_P(label))
        last_block(cut).flags |= MIR_BLOCK_ADDRESS_TAKEN;
    slot_of(label).block = cut.function->block_count - 1;
}

void import_live_in(basic_block source, mir_block &block)
{
    if (static_cast<unsigned>(source->index) >= df_lr->block_info_size)
        return;
    uint32_t live[FIRST_PSEUDO_REGISTER];
    unsigned number;
    bitmap_iterator iterator;
    EXECUTE_IF_SET_IN_BITMAP(DF_LR_IN(source), 0, number, iterator)
    if (HARD_REGISTER_NUM_P(number))
        live[block.live_in_count++] = number;
    block.live_in = MIR_COPY(importer.arena, uint32_t, live, block.live_in_count);
    block.flags |= MIR_BLOCK_HAS_LIVE_IN;
}

void set_section(cutter &cut, bool cold)
{
    if (cold == cut.cold)
        return;
    cut.cold = cold;
    if (cut.closed)
        return;
    if (last_block(cut).item_count || last_block(cut).id != MIR_NONE) {
        cut.closed = true;
        return;
    }
    last_block(cut).flags ^= MIR_BLOCK_COLD;
}

/* Each of our blocks takes the index of the block of GCC's that starts with it. */
void add_block_note(cutter &cut, const rtx_insn *note)
{
    basic_block source = NOTE_BASIC_BLOCK(note);
    if (!source || source->index < 0 || source->index >= last_basic_block_for_fn(cfun))
        return;
    if (importer.has_cfg)
        set_section(cut, BB_PARTITION(source) == BB_COLD_PARTITION);
    if (cut.closed && importer.has_cfg)
        open_block(cut);
    mir_block &block = last_block(cut);
    if (cut.closed || block.item_count || block.id != MIR_NONE || cut.starts[source->index])
        return;
    cut.starts[source->index] = cut.function->block_count;
    block.id = source->index;
    block.note = reload_completed ? 0 : INSN_UID(note);
    if (cut.with_live_in)
        import_live_in(source, block);
}

void add_note_insn(cutter &cut, rtx_insn *note)
{
    int kind = NOTE_KIND(note);
    if (kind == NOTE_INSN_BASIC_BLOCK)
        add_block_note(cut, note);
    if (kind == NOTE_INSN_SWITCH_TEXT_SECTIONS && !importer.has_cfg)
        set_section(cut, !cut.cold);
    if (kind == NOTE_INSN_CFI || kind == NOTE_INSN_PROLOGUE_END ||
        kind == NOTE_INSN_SWITCH_TEXT_SECTIONS)
        add_insn(cut, note);
}

/* In cfglayout mode, ends our last block as `source` ends. */
void end_as_block(cutter &cut, basic_block source)
{
    const_edge fall = find_fallthru_edge(source->succs);
    if (!fall)
        add_barrier(cut);
    else if (last_block_falls(cut))
        last_end(cut) = {last_end(cut).branch, MIR_NONE, fall->dest};
    cut.closed = true;
}

void resolve_falls(const cutter &cut)
{
    for (block_end *end = cut.ends; end != cut.ends + cut.function->block_count; end++) {
        if (!end->falls_to)
            continue;
        int index = end->falls_to->index;
        if (index < 0 || index >= last_basic_block_for_fn(cfun) ||
            (index != EXIT_BLOCK && !cut.starts[index]))
            give_up(MIR_REASON_DAMAGED_CFG);
        end->next = index == EXIT_BLOCK ? MIR_EXIT : cut.starts[index] - 1;
    }
}

/* Whether the chain starts with the block that the entry, and nothing else, leads to. */
bool starts_with_entry(const survey_result &survey)
{
    const rtx_insn *first = get_insns();
    while (first && NOTE_P(first) && !NOTE_INSN_BASIC_BLOCK_P(first))
        first = next_surveyed(survey, first);
    const_edge fall = find_fallthru_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun)->succs);
    return fall && first && NOTE_P(first) && NOTE_BASIC_BLOCK(first) == fall->dest &&
           single_pred_p(fall->dest);
}

void add_to_blocks(cutter &cut, rtx_insn *insn)
{
    if (importer.in_cfglayout && (BARRIER_P(insn) || JUMP_TABLE_DATA_P(insn)))
        return;
    if (NOTE_P(insn))
        add_note_insn(cut, insn);
    else if (LABEL_P(insn))
        add_label(cut, insn);
    else if (BARRIER_P(insn) || JUMP_TABLE_DATA_P(insn))
        add_barrier(cut);
    else if (!DEBUG_INSN_P(insn) || slot_of(insn).insn)
        add_insn(cut, insn);
    basic_block source = importer.in_cfglayout ? BLOCK_FOR_INSN(insn) : nullptr;
    if (source && source->index >= NUM_FIXED_BLOCKS && source->il.x.rtl && BB_END(source) == insn)
        end_as_block(cut, source);
    if (insn != cut.falls_out)
        return;
    if (last_block_falls(cut))
        last_end(cut).next = MIR_EXIT;
    cut.closed = true;
}

const rtx_insn *find_fall_out()
{
    if (!importer.has_cfg || importer.in_cfglayout || epilogue_completed)
        return nullptr;
    edge out = find_fallthru_edge(EXIT_BLOCK_PTR_FOR_FN(cfun)->preds);
    return out && out->src->index >= NUM_FIXED_BLOCKS ? BB_END(out->src) : nullptr;
}

/* Passes that leave the dataflow solution stale say so. */
bool has_current_live_in()
{
    return check_enabled(MIR_CHECK_LIVE_IN) && importer.has_cfg && reload_completed && optimize &&
           df && df_lr && df_lr->computed && !df_lr->solutions_dirty;
}

void start_cut(cutter &cut, const survey_result &survey)
{
    size_t most_blocks = 2 * static_cast<size_t>(survey.block_bound) + 2;
    cut.function->blocks = MIR_NEW_RAW(importer.scratch, mir_block, most_blocks);
    cut.ends = MIR_NEW_RAW(importer.scratch, block_end, most_blocks);
    cut.free_item = MIR_NEW_RAW(importer.arena, mir_item, survey.item_bound + 1);
    cut.starts = MIR_NEW(importer.scratch, uint32_t, last_basic_block_for_fn(cfun));
    if (TARGET_EXPOSES_CYCLES && importer.reorganized)
        cut.cycles = pair_shadows(survey);
    cut.falls_out = find_fall_out();
    cut.with_live_in = has_current_live_in();
    if (cut.with_live_in)
        cut.function->properties |= MIR_TRACKS_LIVENESS;
    if (importer.has_cfg)
        cut.cold = BB_PARTITION(ENTRY_BLOCK_PTR_FOR_FN(cfun)->next_bb) == BB_COLD_PARTITION;
    else
        cut.cold = crtl->has_bb_partition && first_function_block_is_cold;
    open_block(cut);
    if (importer.in_cfglayout && !starts_with_entry(survey))
        end_as_block(cut, ENTRY_BLOCK_PTR_FOR_FN(cfun));
}

struct linker {
    mir_function *function;
    uint32_t from;
    uint32_t *reached_from; /* For each block, the last one with a branch to it, plus one. */
    MIR_LIST(mir_edge) edges;
    /* A block whose only edges are those of a computed goto, and whether the present one is such.
     */
    const mir_block *dispatcher;
    bool dispatches;
};

uint32_t block_of_label(const_rtx label)
{
    return is_in_chain(label) && LABEL_P(label) ? importer.slots[INSN_UID(label)].block : MIR_NONE;
}

void add_edge(linker &link, uint32_t to, mir_edge_kind kind)
{
    if (to == MIR_NONE)
        return;
    if (kind == MIR_EDGE_BRANCH && to != MIR_EXIT) {
        if (link.reached_from[to] == link.from + 1)
            return;
        link.reached_from[to] = link.from + 1;
    }
    *MIR_PUSH(importer.scratch, &link.edges) = {to, kind};
}

/* Adds the labels that `target` names outright. False if it may also go elsewhere. */
bool link_target(linker &link, const mir_expr *target)
{
    if (target->code == MIR_IF_THEN_ELSE) {
        bool first_known = link_target(link, target->args[1]);
        return link_target(link, target->args[2]) && first_known;
    }
    if (target->code == MIR_LABEL)
        add_edge(link, block_of_label(import_find_insn(target->number)), MIR_EDGE_BRANCH);
    if (target->code == MIR_RETURN)
        add_edge(link, MIR_EXIT, MIR_EDGE_BRANCH);
    return target->code == MIR_LABEL || target->code == MIR_RETURN || target->code == MIR_PC;
}

void link_table(linker &link, const rtx_jump_table_data *table)
{
    const_rtvec labels = table->get_labels();
    uint32_t *cases = MIR_NEW_RAW(importer.arena, uint32_t, GET_NUM_ELEM(labels));
    mir_block &block = link.function->blocks[link.from];
    block.cases = cases;
    for (int i = 0; i < GET_NUM_ELEM(labels); i++) {
        const_rtx label = XEXP(labels->elem[i], 0);
        uint32_t to = block_of_label(label);
        if (to == MIR_NONE) {
            record_fault(MIR_CHECK_JUMP_LABEL, table,
                         "leaves label %d in a jump table, but not in the function",
                         INSN_UID(label));
            continue;
        }
        cases[block.case_count++] = to;
        add_edge(link, to, MIR_EDGE_BRANCH);
    }
}

void link_forced_labels(linker &link)
{
    link.dispatches = link.edges.count == 0;
    if (link.dispatches && link.dispatcher)
        return;
    for (unsigned i = 0; i < vec_safe_length(forced_labels); i++)
        add_edge(link, block_of_label((*forced_labels)[i]), MIR_EDGE_BRANCH);
}

void link_jump(linker &link, rtx_insn *jump, const mir_insn *insn)
{
    if (insn->flags & MIR_INSN_NONLOCAL)
        return;
    if (const_rtx statement =
            insn->has & MIR_HAS_OPAQUE ? extract_asm_operands(PATTERN(jump)) : nullptr) {
        for (int i = 0; i < ASM_OPERANDS_LABEL_LENGTH(statement); i++)
            link_target(link, import_expr(ASM_OPERANDS_LABEL(statement, i)));
        return;
    }
    const mir_expr *target = mir_jump_target(insn);
    if (target && link_target(link, target))
        return;
    const_rtx recorded = JUMP_LABEL(jump);
    if (!recorded)
        link_forced_labels(link);
    else if (ANY_RETURN_P(recorded))
        add_edge(link, MIR_EXIT, MIR_EDGE_BRANCH);
    else if (const rtx_jump_table_data *table = table_after(recorded))
        link_table(link, table);
    else
        add_edge(link, block_of_label(recorded), MIR_EDGE_BRANCH);
}

const_rtx landing_pad_of(const rtx_insn *insn)
{
    const_rtx note = find_reg_note(insn, REG_EH_REGION, nullptr);
    if (!note || !CONST_INT_P(XEXP(note, 0)) || !cfun->eh ||
        UINTVAL(XEXP(note, 0)) >= vec_safe_length(cfun->eh->lp_array))
        return nullptr;
    eh_landing_pad pad = (*cfun->eh->lp_array)[INTVAL(XEXP(note, 0))];
    return pad ? pad->landing_pad : nullptr;
}

void link_branch(linker &link, const mir_insn *insn)
{
    rtx_insn *branch = importer.slots[insn->uid].rtl;
    if (JUMP_P(branch))
        link_jump(link, branch, insn);
    else if (insn->kind == MIR_INSN_JUMP)
        add_edge(link, MIR_EXIT, MIR_EDGE_BRANCH);
    if (mir_is_sibling_call(insn)) {
        add_edge(link, MIR_EXIT, MIR_EDGE_BRANCH);
        return;
    }
    if (insn->flags & MIR_INSN_MAY_THROW)
        add_edge(link, block_of_label(landing_pad_of(branch)), MIR_EDGE_EXCEPTION);
    if (may_reach_handlers(branch))
        for (rtx_insn_list *list = nonlocal_goto_handler_labels; list; list = list->next())
            add_edge(link, block_of_label(XEXP(list, 0)), MIR_EDGE_ABNORMAL);
}

void set_successors(linker &link, mir_block &block)
{
    if (link.dispatches && link.dispatcher) {
        block.successors = link.dispatcher->successors;
        block.successor_count = link.dispatcher->successor_count;
        return;
    }
    block.successors = MIR_COPY(importer.arena, mir_edge, link.edges.items, link.edges.count);
    block.successor_count = link.edges.count;
    if (link.dispatches)
        link.dispatcher = &block;
}

void link_blocks(mir_function *function, const block_end *ends)
{
    linker link = {};
    link.function = function;
    link.reached_from = MIR_NEW(importer.scratch, uint32_t, function->block_count);
    uint32_t fresh_id = last_basic_block_for_fn(cfun);
    for (; link.from < function->block_count; link.from++) {
        mir_block &block = function->blocks[link.from];
        const block_end &end = ends[link.from];
        link.edges.count = 0;
        link.dispatches = false;
        if (end.next != function->block_count)
            add_edge(link, end.next, MIR_EDGE_FALLTHROUGH);
        if (end.branch)
            link_branch(link, end.branch);
        set_successors(link, block);
        if (block.id == MIR_NONE)
            block.id = link.from ? fresh_id++ : ENTRY_BLOCK;
    }
}

void mark_address_taken(mir_function *function, const_rtx label)
{
    uint32_t block = block_of_label(label);
    if (block != MIR_NONE)
        function->blocks[block].flags |= MIR_BLOCK_ADDRESS_TAKEN;
}

} // namespace

rtx_jump_table_data *table_after(const_rtx label)
{
    if (!label || !LABEL_P(label) || !(importer.in_cfglayout || is_in_chain(label)))
        return nullptr;
    rtx_insn *next = NEXT_INSN(static_cast<const rtx_insn *>(label));
    if (importer.in_cfglayout)
        return next ? dyn_cast<rtx_jump_table_data *>(next) : nullptr;
    while (is_in_chain(next) && NOTE_P(next) && NEXT_INSN(next) &&
           PREV_INSN(NEXT_INSN(next)) == next)
        next = NEXT_INSN(next);
    return is_in_chain(next) ? dyn_cast<rtx_jump_table_data *>(next) : nullptr;
}

void import_blocks(const survey_result &survey, mir_function *function)
{
    cutter cut = {};
    cut.function = function;
    start_cut(cut, survey);
    for (rtx_insn *insn = get_insns(); insn; insn = next_surveyed(survey, insn))
        add_to_blocks(cut, insn);
    resolve_falls(cut);
    function->blocks = MIR_COPY(importer.arena, mir_block, function->blocks, function->block_count);
    link_blocks(function, cut.ends);
    for (unsigned i = 0; i < vec_safe_length(forced_labels); i++)
        mark_address_taken(function, (*forced_labels)[i]);
    for (rtx_insn_list *list = nonlocal_goto_handler_labels; list; list = list->next())
        mark_address_taken(function, XEXP(list, 0));
}
