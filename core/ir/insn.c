/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/ir/insn.h"

#include "core/ir/operand_form.h"

const mir_note *mir_find_note(const mir_note *notes, uint32_t count, const char *name)
{
    for (uint32_t i = 0; i < count; i++)
        if (notes[i].name[0] == name[0] && strcmp(notes[i].name, name) == 0)
            return &notes[i];
    return NULL;
}

typedef struct collector {
    mir_arena *arena;
    const mir_machine *machine;
    MIR_LIST(mir_ref) refs;
} collector;

/* Bytes [first, end) of a value, and the wider range that a write of them spoils. */
typedef struct extent {
    uint32_t first, end;
    uint32_t spoiled_first, spoiled_end;
} extent;

static uint32_t clamp(uint32_t byte, uint32_t base, uint32_t size)
{
    if (byte <= base)
        return 0;
    return byte - base < size ? byte - base : size;
}

static void add_refs(collector *into, const mir_expr *reg, extent bytes, unsigned flags)
{
    uint32_t parts = reg->span ? reg->span : 1;
    uint32_t size = (mir_footprint_of(into->machine, reg->mode) + parts - 1) / parts;
    if (size > reg->mode->size)
        bytes = (extent){0, size, 0, size};
    if (size == 0)
        size = reg->span ? into->machine->registers[reg->number].size : 1;
    for (uint32_t i = 0; i < parts; i++) {
        uint32_t base = (into->machine->registers_big_endian ? parts - 1 - i : i) * size;
        mir_ref ref = {.reg = (uint32_t)reg->number + i, .flags = (uint16_t)flags, .expr = reg};
        ref.first = (uint16_t)clamp(bytes.first, base, size);
        ref.end = (uint16_t)clamp(bytes.end, base, size);
        if (ref.first >= ref.end)
            continue;
        ref.lanes = mir_lanes_touched(ref.first, ref.end);
        if (flags & MIR_REF_DEF) {
            uint32_t first = clamp(bytes.spoiled_first, base, size);
            uint32_t end = clamp(bytes.spoiled_end, base, size);
            if (flags & MIR_REF_PARTIAL)
                ref.killed = mir_lanes_covered(first, end, UINT16_MAX);
            else
                ref.killed = mir_lanes_covered(first, end, size);
            if (first > 0 || end < size)
                ref.flags |= MIR_REF_PARTIAL;
            if (flags & MIR_REF_CONDITIONAL)
                ref.killed = 0;
        }
        *MIR_PUSH(into->arena, &into->refs) = ref;
    }
}

/* Most references are to the whole of a value that is in one register. */
static void add_whole_refs(collector *into, const mir_expr *reg, unsigned flags)
{
    uint32_t size = mir_footprint_of(into->machine, reg->mode);
    if (reg->span > 1 || size == 0) {
        add_refs(into, reg, (extent){0, UINT32_MAX, 0, UINT32_MAX}, flags);
        return;
    }
    bool kills = (flags & (MIR_REF_DEF | MIR_REF_CONDITIONAL)) == MIR_REF_DEF;
    *MIR_PUSH(into->arena, &into->refs) = (mir_ref){.reg = (uint32_t)reg->number,
                                                    .flags = (uint16_t)flags,
                                                    .lanes = mir_lanes_touched(0, size),
                                                    .killed = kills ? MIR_ALL_LANES : 0,
                                                    .end = (uint16_t)size,
                                                    .expr = reg};
}

static extent subreg_extent(const mir_expr *subreg)
{
    uint32_t first = (uint32_t)subreg->number;
    uint32_t end = first + subreg->mode->size;
    uint32_t piece = subreg->span ? subreg->span : 1;
    return (extent){first, end, first / piece * piece, (end + piece - 1) / piece * piece};
}

static void collect_write(collector *into, const mir_expr *place, unsigned flags);

static void collect_reads(collector *into, const mir_expr *expr, unsigned flags)
{
    if (!(expr->has & MIR_HAS_REG))
        return;
    unsigned context = flags & (MIR_REF_CONDITIONAL | MIR_REF_TRANSFER);
    unsigned use = (flags & ~MIR_REF_CONDITIONAL) | MIR_REF_USE;
    if (expr->code == MIR_REG) {
        add_whole_refs(into, expr, use);
        return;
    }
    if (expr->code == MIR_SUBREG && expr->args[0]->code == MIR_REG) {
        add_refs(into, expr->args[0], subreg_extent(expr), use);
        return;
    }
    if (expr->code == MIR_CLOBBER) {
        collect_write(into, expr->args[0], context | MIR_REF_CLOBBER);
        return;
    }
    if (expr->code == MIR_MEM)
        flags = (flags & ~MIR_REF_MARKER) | MIR_REF_ADDRESS;
    for (unsigned i = 0; i < expr->count; i++)
        collect_reads(into, expr->args[i], flags);
    if (mir_is_auto_modify(expr))
        collect_write(into, expr->args[0], context | MIR_REF_ADDRESS);
}

/* A write of part of `place` that keeps the rest: bytes [first, end), of which it replaces
   all if `exact`. */
static void collect_partial_write(collector *into, const mir_expr *place, extent bytes, bool exact,
                                  unsigned flags)
{
    if (place->code == MIR_SUBREG) {
        bytes.first += (uint32_t)place->number;
        bytes.end += (uint32_t)place->number;
        place = place->args[0];
    }
    if (place->code != MIR_REG) {
        collect_write(into, place, flags);
        return;
    }
    bytes.spoiled_first = bytes.first;
    bytes.spoiled_end = exact ? bytes.end : bytes.first;
    add_refs(into, place, bytes, flags | MIR_REF_DEF | MIR_REF_PARTIAL);
}

static void collect_field_write(collector *into, const mir_expr *field, unsigned flags)
{
    const mir_expr *place = field->args[0];
    const mir_expr *width = field->args[1];
    const mir_expr *position = field->args[2];
    uint64_t bits = (uint64_t)place->mode->size * 8;
    extent bytes = {0, place->mode->size, 0, 0};
    bool exact = false;
    if (width->code == MIR_CONST && position->code == MIR_CONST &&
        (uint64_t)width->number <= bits &&
        (uint64_t)position->number <= bits - (uint64_t)width->number) {
        uint32_t count = (uint32_t)width->number;
        uint32_t low = (uint32_t)position->number;
        if (into->machine->bits_big_endian)
            low = (uint32_t)bits - low - count;
        bytes = (extent){low / 8, (low + count + 7) / 8, 0, 0};
        exact = low % 8 == 0 && count % 8 == 0;
    }
    unsigned context = flags & (MIR_REF_CONDITIONAL | MIR_REF_TRANSFER);
    collect_reads(into, width, context);
    collect_reads(into, position, context);
    collect_partial_write(into, place, bytes, exact, flags);
}

static void collect_write(collector *into, const mir_expr *place, unsigned flags)
{
    switch (place->code) {
    case MIR_REG:
        add_whole_refs(into, place, flags | MIR_REF_DEF);
        break;
    case MIR_SUBREG:
        if (place->args[0]->code == MIR_REG)
            add_refs(into, place->args[0], subreg_extent(place), flags | MIR_REF_DEF);
        else
            collect_write(into, place->args[0], flags);
        break;
    case MIR_STRICT_LOW_PART:
        collect_partial_write(into, place->args[0], (extent){0, place->args[0]->mode->size, 0, 0},
                              true, flags);
        break;
    case MIR_ZERO_EXTRACT:
    case MIR_SIGN_EXTRACT:
        collect_field_write(into, place, flags);
        break;
    case MIR_PARALLEL:
        for (unsigned i = 0; i < place->count; i++)
            collect_write(into, place->args[i], flags);
        break;
    default:
        collect_reads(into, place, flags & (MIR_REF_CONDITIONAL | MIR_REF_TRANSFER));
    }
}

static void collect_effect(collector *into, const mir_expr *effect, unsigned flags)
{
    switch (effect->code) {
    case MIR_SET:
        collect_reads(into, effect->args[1], flags);
        collect_write(into, effect->args[0],
                      effect->args[1]->has & MIR_HAS_CALL ? flags | MIR_REF_TRANSFER : flags);
        break;
    case MIR_USE:
        collect_reads(into, effect->args[0], flags | MIR_REF_MARKER);
        break;
    case MIR_COND_EXEC:
        collect_reads(into, effect->args[0], flags);
        collect_effect(into, effect->args[1], flags | MIR_REF_CONDITIONAL);
        break;
    default:
        collect_reads(into, effect, flags);
    }
}

/* Carries the flags that operands have about their reads over to the references. A register
   that another operand reads plainly keeps that many plain references. */
static void mark_reads(collector *into, const mir_insn *insn)
{
    for (unsigned i = 0; i < insn->operand_count; i++) {
        const mir_operand *operand = &insn->operands[i];
        unsigned marks = (operand->flags & MIR_OPERAND_UNDEF ? MIR_REF_UNDEF : 0) |
                         (operand->flags & MIR_OPERAND_NEW ? MIR_REF_NEW : 0);
        unsigned left = marks ? (operand->value->span ? operand->value->span : 1) : 0;
        for (unsigned r = 0; r < into->refs.count && left; r++) {
            mir_ref *ref = &into->refs.items[r];
            if (ref->expr == operand->value && (ref->flags & MIR_REF_USE) &&
                !(ref->flags & (MIR_REF_UNDEF | MIR_REF_NEW))) {
                ref->flags |= marks;
                left--;
            }
        }
    }
}

static void derive_refs(mir_arena *arena, const mir_machine *machine, mir_insn *insn)
{
    mir_ref first_refs[32];
    collector into = {arena, machine, {first_refs, 0, 32}};
    unsigned flags = insn->predicate ? MIR_REF_CONDITIONAL : 0;
    insn->has = 0;
    if (insn->predicate) {
        insn->has = insn->predicate->has;
        collect_reads(&into, insn->predicate, 0);
    }
    for (unsigned i = 0; i < insn->effect_count; i++) {
        insn->has |= insn->effects[i]->has;
        collect_effect(&into, insn->effects[i], flags);
    }
    for (unsigned i = 0; insn->call && i < insn->call->usage_count; i++)
        if (insn->call->usage[i]->code != MIR_SET)
            collect_effect(&into, insn->call->usage[i], flags | MIR_REF_TRANSFER);
    mark_reads(&into, insn);
    insn->ref_count = into.refs.count;
    insn->refs = MIR_COPY(arena, mir_ref, into.refs.items, into.refs.count);
}

bool mir_same_operands(const mir_insn *a, const mir_insn *b)
{
    if (a->operand_count != b->operand_count || a->alternative_count != b->alternative_count)
        return false;
    for (unsigned i = 0; i < a->operand_count; i++)
        if (a->operands[i].value != b->operands[i].value ||
            a->operands[i].flags != b->operands[i].flags ||
            a->operands[i].tied_to != b->operands[i].tied_to)
            return false;
    return mir_same_items(a->fits, b->fits, (size_t)a->operand_count * a->alternative_count,
                          sizeof *a->fits);
}

static bool same_body(const mir_insn *a, const mir_insn *b)
{
    return a->effect_count == b->effect_count && a->predicate == b->predicate &&
           mir_same_items(a->effects, b->effects, a->effect_count, sizeof(const mir_expr *)) &&
           mir_same_operands(a, b);
}

/* Where the pool remembers an insn that may have the same body. Null if none is shared. */
static const mir_insn **recent_body(mir_pool *pool, const mir_machine *machine,
                                    const mir_insn *draft)
{
    if (!pool->body_machine)
        pool->body_machine = machine;
    if (pool->body_machine != machine || draft->call || (draft->flags & MIR_INSN_OPERAND_FORM) ||
        draft->effect_count == 0)
        return NULL;
    return &pool->bodies[draft->effects[0]->hash % MIR_RECENT_BODIES];
}

static void share_body(mir_insn *insn, const mir_insn *twin)
{
    insn->effects = twin->effects;
    insn->operands = twin->operands;
    insn->fits = twin->fits;
    insn->refs = twin->refs;
    insn->ref_count = twin->ref_count;
    insn->has = twin->has;
}

const mir_insn *mir_make_insn(mir_pool *pool, const mir_machine *machine, const mir_insn *draft)
{
    mir_arena *arena = &pool->arena;
    mir_insn *insn = MIR_COPY(arena, mir_insn, draft, 1);
    insn->notes = MIR_COPY(arena, mir_note, draft->notes, draft->note_count);
    const mir_insn **recent = recent_body(pool, machine, draft);
    if (recent && *recent && same_body(*recent, draft)) {
        share_body(insn, *recent);
        return insn;
    }
    insn->operands = MIR_COPY(arena, mir_operand, draft->operands, draft->operand_count);
    insn->fits = MIR_COPY(arena, mir_fit, draft->fits,
                          (size_t)draft->operand_count * draft->alternative_count);
    if (draft->flags & MIR_INSN_OPERAND_FORM)
        mir_derive_effects(pool, machine, insn);
    else
        insn->effects = MIR_COPY(arena, const mir_expr *, draft->effects, draft->effect_count);
    if (insn->call) {
        mir_call *call = MIR_COPY(arena, mir_call, insn->call, 1);
        call->usage = MIR_COPY(arena, const mir_expr *, call->usage, call->usage_count);
        insn->call = call;
    }
    derive_refs(arena, machine, insn);
    if (recent)
        *recent = insn;
    return insn;
}

bool mir_reads_result_of(const mir_insn *reader, const mir_insn *writer)
{
    for (uint32_t r = 0; r < reader->ref_count; r++)
        for (uint32_t w = 0; (reader->refs[r].flags & MIR_REF_USE) && w < writer->ref_count; w++)
            if (writer->refs[w].flags == MIR_REF_DEF && writer->refs[w].reg == reader->refs[r].reg)
                return true;
    return false;
}

bool mir_may_lack_high_part(const mir_insn *insn)
{
    for (unsigned i = 0; i < insn->operand_count; i++) {
        const mir_expr *value = insn->operands[i].value;
        if (value->code == MIR_MEM && value->args[0]->code == MIR_LO_SUM)
            return strcmp(insn->opcode, "asm") == 0;
    }
    return false;
}
