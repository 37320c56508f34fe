/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/frame/track_item.h"

#include "core/ir/frame_rules.h"
#include "core/frame/track_state.h"

static const mir_tracked unknown;

static mir_tracked evaluate(mir_pending_step *now, const mir_expr *expr);

static mir_tracked value_of(const mir_pending_step *now, uint32_t reg)
{
    return mir_register_value(now->machine, &now->cursor->state, reg);
}

static bool builds_frame(const mir_insn *insn)
{
    return insn->flags & (MIR_INSN_PROLOGUE | MIR_INSN_EPILOGUE | MIR_INSN_FRAME_RELATED);
}

/* Bases made by insns have odd numbers, and those made by joins even ones. */
static mir_tracked new_base(const mir_pending_step *now, mir_base_origin origin)
{
    return (mir_tracked){
        .kind = MIR_TRACKED_STACK, .origin = (uint8_t)origin, .base = now->insn->uid * 2 + 1};
}

static mir_tracked constant(int64_t value)
{
    return (mir_tracked){.kind = MIR_TRACKED_CONSTANT, .size = UINT8_MAX, .offset = value};
}

/* What is left of a value in `size` bytes. */
static mir_tracked narrow(const mir_pending_step *now, mir_tracked value, uint32_t size)
{
    if (value.kind == MIR_TRACKED_STACK)
        return size < now->machine->pointer_size ? unknown : value;
    if (value.kind != MIR_TRACKED_CONSTANT && value.kind != MIR_TRACKED_ENTRY)
        return value;
    if (size < value.size)
        value.size = (uint8_t)size;
    if (size > 0 && size < 8)
        value.offset = mir_signed((uint64_t)value.offset, size * 8);
    return value;
}

static void write_register(mir_pending_step *now, uint32_t reg, mir_tracked value)
{
    if (now->uncertain && !mir_same_tracked(value, value_of(now, reg)))
        value = (mir_tracked){.kind = value.kind >= MIR_TRACKED_ENTRY ? MIR_TRACKED_LOST
                                                                      : MIR_TRACKED_UNKNOWN};
    if (reg == now->machine->stack_pointer && value.kind != MIR_TRACKED_STACK)
        value = new_base(now, MIR_BASE_OTHER);
    *MIR_PUSH(now->track->arena, &now->writes) = (mir_pending_write){.reg = reg, .value = value};
}

static void write_slot(mir_pending_step *now, mir_tracked address, uint32_t size, mir_tracked value)
{
    if (address.kind != MIR_TRACKED_STACK)
        return;
    bool saves_stack =
        builds_frame(now->insn) || mir_same_tracked(value, now->cursor->state.stack_pointer);
    if (now->uncertain || value.kind == MIR_TRACKED_CONSTANT ||
        (value.kind == MIR_TRACKED_STACK && !saves_stack))
        value = unknown;
    *MIR_PUSH(now->track->arena, &now->writes) =
        (mir_pending_write){MIR_NONE, size, address, narrow(now, value, size)};
}

static mir_tracked auto_modify(mir_pending_step *now, const mir_expr *address, int64_t size)
{
    const mir_expr *reg = address->args[0];
    mir_tracked old = evaluate(now, reg);
    mir_tracked new = unknown;
    if (address->count == 2)
        new = evaluate(now, address->args[1]);
    else if (old.kind == MIR_TRACKED_STACK)
        new = mir_tracked_plus(
            old, address->code == MIR_PRE_INC || address->code == MIR_POST_INC ? size : -size);
    if (reg->code == MIR_REG && reg->span)
        write_register(now, (uint32_t)reg->number, new);
    bool before = address->code == MIR_PRE_INC || address->code == MIR_PRE_DEC ||
                  address->code == MIR_PRE_MODIFY;
    return before ? new : old;
}

/* An access that ignores the low bits of its address counts on the alignment of the stack. */
static mir_tracked rounded_address(mir_pending_step *now, const mir_expr *address)
{
    const mir_abi *abi = &now->function->abi;
    mir_tracked value = evaluate(now, address->args[0]);
    if (value.kind != MIR_TRACKED_STACK || value.origin != MIR_BASE_ENTRY)
        return unknown;
    uint64_t excess = (uint64_t)value.offset - (uint64_t)abi->stack_bias - abi->entry_offset;
    return mir_tracked_plus(value, -(int64_t)(excess & ~(uint64_t)address->args[1]->number));
}

static mir_tracked follow_access(mir_pending_step *now, const mir_expr *mem, bool stores)
{
    const mir_expr *expr = mem->args[0];
    mir_tracked address;
    if (mir_is_auto_modify(expr))
        address = auto_modify(now, expr, mem->mode->size);
    else if (expr->code == MIR_AND && expr->args[1]->code == MIR_CONST &&
             expr->args[1]->number < 0 && expr->args[1]->number >= -16)
        address = rounded_address(now, expr);
    else
        address = evaluate(now, expr);
    if (address.kind != MIR_TRACKED_STACK || mem->access->space)
        address = unknown;
    if (now->cursor->records && (address.kind || (stores && mem->access->flags & MIR_ACCESS_SPILL)))
        *MIR_PUSH(now->track->arena, &now->track->accesses) =
            (mir_stack_access){now->insn, mem, address, now->cursor->state.stack_pointer, stores};
    return address;
}

static mir_tracked pool_constant(mir_pending_step *now, const mir_expr *mem,
                                 const mir_expr *address)
{
    const mir_function *function = now->function;
    mir_map *data = &now->track->data;
    if (data->count == 0)
        for (const mir_datum *datum = function->data;
             datum < function->data + function->datum_count; datum++)
            mir_map_at(now->track->arena, data, datum->address->hash)->constant = datum;
    const mir_datum *datum = mir_map_get(data, address->hash).constant;
    if (!datum || datum->address != address || datum->value->code != MIR_CONST ||
        datum->mode->size != mem->mode->size)
        return unknown;
    return narrow(now, constant(datum->value->number), mem->mode->size);
}

static mir_tracked read_slot(const mir_pending_step *now, mir_tracked address, uint32_t size)
{
    const mir_tracked_slot *slot = mir_slot_at(&now->cursor->state, address);
    if (slot && slot->offset == address.offset && slot->size == size)
        return slot->value;
    bool resolved = address.kind == MIR_TRACKED_STACK && address.origin != MIR_BASE_OTHER;
    if (!resolved && (now->insn->flags & MIR_INSN_EPILOGUE))
        return (mir_tracked){.kind = MIR_TRACKED_LOST};
    return unknown;
}

static mir_tracked load(mir_pending_step *now, const mir_expr *mem)
{
    if (!(mem->has & MIR_HAS_REG))
        return now->function->datum_count ? pool_constant(now, mem, mem->args[0]) : unknown;
    /* The size of a frame may come from a pool whose base is in a register. */
    const mir_expr *entry = mem->args[0]->code == MIR_PLUS ? mem->args[0]->args[1] : mem->args[0];
    if (entry->code == MIR_UNSPEC && entry->count && builds_frame(now->insn) &&
        now->function->datum_count)
        return pool_constant(now, mem, entry->args[0]);
    return read_slot(now, follow_access(now, mem, false), mem->mode->size);
}

static mir_tracked fold(mir_code code, uint64_t left, uint64_t right)
{
    switch (code) {
    case MIR_PLUS:
        return constant((int64_t)(left + right));
    case MIR_MINUS:
        return constant((int64_t)(left - right));
    case MIR_MULT:
        return constant((int64_t)(left * right));
    case MIR_AND:
        return constant((int64_t)(left & right));
    case MIR_IOR:
        return constant((int64_t)(left | right));
    case MIR_XOR:
        return constant((int64_t)(left ^ right));
    default:
        return right < 64 ? constant((int64_t)(left << right)) : unknown;
    }
}

static mir_tracked realign(const mir_pending_step *now, uint64_t mask)
{
    if (mask == 0 || (-mask & ~mask))
        return unknown;
    mir_tracked base = new_base(now, MIR_BASE_ALIGNED);
    base.alignment = (uint8_t)__builtin_ctzll(mask);
    return base;
}

static mir_tracked arithmetic(mir_pending_step *now, const mir_expr *expr)
{
    mir_tracked left = evaluate(now, expr->args[0]);
    mir_tracked right = evaluate(now, expr->args[1]);
    if (left.kind == MIR_TRACKED_CONSTANT && expr->code == MIR_PLUS) {
        mir_tracked other = right;
        right = left;
        left = other;
    }
    /* Guards against speculation mask the stack pointer with what is all ones on any true path. */
    if (expr->code == MIR_AND && right.kind == MIR_TRACKED_UNKNOWN &&
        mir_same_tracked(left, now->cursor->state.stack_pointer))
        return left;
    /* A function's own code may step its return address over data that follows the call. */
    if (expr->code == MIR_PLUS && right.kind == MIR_TRACKED_CONSTANT && !builds_frame(now->insn) &&
        now->insn->effects[0]->code == MIR_SET && now->insn->effects[0]->args[0] == expr->args[0] &&
        (left.kind == MIR_TRACKED_ENCODED || mir_is_return_address(now->function, left)))
        return (mir_tracked){.kind = MIR_TRACKED_ENCODED};
    if (right.kind != MIR_TRACKED_CONSTANT || left.kind == MIR_TRACKED_UNKNOWN ||
        left.kind > MIR_TRACKED_ENTRY || expr->mode->kind != MIR_MODE_INT || expr->mode->size > 8)
        return unknown;
    uint64_t amount = (uint64_t)right.offset;
    if (left.kind == MIR_TRACKED_CONSTANT)
        return fold((mir_code)expr->code, (uint64_t)left.offset, amount);
    if (expr->code == MIR_PLUS || expr->code == MIR_MINUS)
        return mir_tracked_plus(left, (int64_t)(expr->code == MIR_PLUS ? amount : -amount));
    return expr->code == MIR_AND && left.kind == MIR_TRACKED_STACK ? realign(now, amount) : unknown;
}

static mir_tracked extend(mir_pending_step *now, const mir_expr *expr)
{
    mir_tracked value = evaluate(now, expr->args[0]);
    uint32_t size = expr->args[0]->mode->size;
    if (value.kind != MIR_TRACKED_CONSTANT)
        return value;
    if (expr->code == MIR_ZERO_EXTEND && size > 0 && size < 8)
        return constant(value.offset & (int64_t)mir_mask(size * 8));
    return expr->mode->size <= 8 ? constant(value.offset) : unknown;
}

/* Other operations matter for the memory that they touch, and if opaque, for what they encode. */
static mir_tracked other_operation(mir_pending_step *now, const mir_expr *expr)
{
    bool encodes = expr->code == MIR_UNSPEC || expr->code == MIR_UNSPEC_VOLATILE;
    mir_tracked result = unknown;
    if (expr->code == MIR_CALL && expr->args[0]->code == MIR_MEM)
        expr = expr->args[0];
    for (unsigned i = 0; i < expr->count; i++) {
        if (!(expr->args[i]->has & (encodes ? MIR_HAS_REG : MIR_HAS_MEM)))
            continue;
        mir_tracked_kind kind = (mir_tracked_kind)evaluate(now, expr->args[i]).kind;
        if (encodes && kind >= MIR_TRACKED_ENTRY)
            result.kind = kind == MIR_TRACKED_LOST ? MIR_TRACKED_LOST : MIR_TRACKED_ENCODED;
    }
    return result;
}

static mir_tracked read_register(const mir_pending_step *now, const mir_expr *reg)
{
    if (reg->span != 1)
        return unknown;
    mir_tracked value = value_of(now, (uint32_t)reg->number);
    if (value.kind == MIR_TRACKED_CONSTANT && value.size < reg->mode->size)
        return unknown;
    return value.kind ? narrow(now, value, reg->mode->size) : value;
}

static mir_tracked evaluate(mir_pending_step *now, const mir_expr *expr)
{
    mir_tracked value;
    switch (expr->code) {
    case MIR_REG:
        return read_register(now, expr);
    case MIR_CONST:
        return constant(expr->number);
    case MIR_MEM:
        return load(now, expr);
    case MIR_PLUS:
    case MIR_MINUS:
    case MIR_MULT:
    case MIR_AND:
    case MIR_IOR:
    case MIR_XOR:
    case MIR_ASHIFT:
        value = arithmetic(now, expr);
        return value.kind ? narrow(now, value, expr->mode->size) : value;
    case MIR_NEG:
    case MIR_NOT:
        value = evaluate(now, expr->args[0]);
        if (value.kind != MIR_TRACKED_CONSTANT)
            return unknown;
        value = mir_tracked_plus(constant(~value.offset), expr->code == MIR_NEG);
        return narrow(now, value, expr->mode->size);
        /* These two come in pairs, so either may as well supply the whole of a constant. */
    case MIR_HIGH:
        return expr->args[0]->code == MIR_CONST ? constant(expr->args[0]->number) : unknown;
    case MIR_LO_SUM:
        value = expr->args[1]->code == MIR_CONST ? evaluate(now, expr->args[0]) : unknown;
        return value.kind == MIR_TRACKED_CONSTANT ? constant(expr->args[1]->number) : value;
    case MIR_ZERO_EXTEND:
    case MIR_SIGN_EXTEND:
        return extend(now, expr);
    case MIR_SUBREG:
        value = evaluate(now, expr->args[0]);
        return expr->number ? unknown : narrow(now, value, expr->mode->size);
    default:
        return expr->has & (MIR_HAS_MEM | MIR_HAS_OPAQUE) ? other_operation(now, expr) : unknown;
    }
}

/* The source may write beyond its own variables, on a path that never runs or on purpose. That is
   not the compiler's doing, so only the compiler's own stores count as reaching a saved register.
 */
static bool may_reach_saves(const mir_pending_step *now, const mir_expr *mem)
{
    const mir_access *facts = mem->access;
    if (mem->mode->kind == MIR_MODE_BLOCK || (facts->flags & MIR_ACCESS_OUTSIDE))
        return false;
    if (builds_frame(now->insn) || (facts->flags & (MIR_ACCESS_SPILL | MIR_ACCESS_SAVE)))
        return true;
    /* An index is the source's, even where its value is known, as on the first turn of a loop. */
    const mir_expr *base = mem->args[0];
    for (; base->count; base = base->args[0])
        if (base->code == MIR_PLUS && base->args[1]->code != MIR_CONST)
            return false;
    return base->code == MIR_REG && (base->number == now->machine->stack_pointer ||
                                     base->number == now->machine->frame_pointer);
}

/* Where the i-th register of a REG lies in memory, in bytes from the start. */
static int64_t share_offset(const mir_pending_step *now, const mir_expr *reg, uint32_t i,
                            uint32_t size)
{
    bool reversed = now->machine->big_endian != now->machine->registers_big_endian;
    return (int64_t)(reversed ? reg->span - 1 - i : i) * size;
}

static void store(mir_pending_step *now, const mir_expr *mem, const mir_expr *source)
{
    if (now->overruled) {
        if (mir_is_auto_modify(mem->args[0]))
            auto_modify(now, mem->args[0], mem->mode->size);
        return;
    }
    bool in_parts = source->code == MIR_REG && source->span > 1;
    mir_tracked value = in_parts ? unknown : evaluate(now, source);
    mir_tracked address = follow_access(now, mem, true);
    if (address.kind == MIR_TRACKED_UNKNOWN || !may_reach_saves(now, mem))
        return;
    if (!in_parts) {
        write_slot(now, address, mem->mode->size, value);
        return;
    }
    uint32_t size = mem->mode->size / source->span;
    for (uint32_t i = 0; i < source->span; i++)
        write_slot(now, mir_tracked_plus(address, share_offset(now, source, i, size)), size,
                   value_of(now, (uint32_t)source->number + i));
}

static void set_in_parts(mir_pending_step *now, const mir_expr *reg, const mir_expr *source)
{
    uint32_t size = reg->mode->size / reg->span;
    if (source->code == MIR_MEM) {
        mir_tracked address = follow_access(now, source, false);
        for (uint32_t i = 0; i < reg->span; i++)
            write_register(
                now, (uint32_t)reg->number + i,
                read_slot(now, mir_tracked_plus(address, share_offset(now, reg, i, size)), size));
    } else if (source->code == MIR_REG && source->span == reg->span) {
        for (uint32_t i = 0; i < reg->span; i++)
            write_register(now, (uint32_t)reg->number + i,
                           narrow(now, value_of(now, (uint32_t)source->number + i), size));
    } else {
        evaluate(now, source);
    }
}

/* A loop of probes in one insn takes the stack pointer to a limit, which is among its operands. */
static mir_tracked probe_limit(const mir_pending_step *now, const mir_expr *loop)
{
    for (unsigned i = loop->count; i-- > 1;) {
        mir_tracked limit =
            loop->args[i]->code == MIR_REG ? read_register(now, loop->args[i]) : unknown;
        if (limit.kind == MIR_TRACKED_STACK &&
            !mir_same_tracked(limit, now->cursor->state.stack_pointer))
            return limit;
    }
    return unknown;
}

/* The stack pointer is set from something that has no known value. */
static mir_tracked moved_stack_pointer(mir_pending_step *now, const mir_expr *source)
{
    mir_tracked old = now->cursor->state.stack_pointer;
    /* An asm may name it as an output to keep its place among calls, but may not change it. */
    if (source->code == MIR_ASM || source->code == MIR_ASM_VOLATILE)
        return old;
    if (source->count == 0 || source->args[0]->code != MIR_REG ||
        source->args[0]->number != now->machine->stack_pointer)
        return unknown;
    /* So may a barrier to scheduling. */
    if (source->code == MIR_UNSPEC && source->count == 1)
        return old;
    if (source->code == MIR_UNSPEC_VOLATILE)
        return probe_limit(now, source);
    bool grows = (source->code == MIR_PLUS || source->code == MIR_MINUS) &&
                 (now->function->abi.flags & MIR_FUNCTION_ALLOCA) && !builds_frame(now->insn);
    return grows ? new_base(now, MIR_BASE_GROWN) : unknown;
}

/* Constants are built in pieces: a field of the register is replaced. */
static void insert_field(mir_pending_step *now, const mir_expr *field, mir_tracked bits)
{
    const mir_expr *reg = field->args[0];
    mir_tracked old = evaluate(now, reg);
    uint64_t width = (uint64_t)field->args[1]->number;
    uint64_t position = (uint64_t)field->args[2]->number;
    if (reg->code != MIR_REG || old.kind != MIR_TRACKED_CONSTANT ||
        bits.kind != MIR_TRACKED_CONSTANT || field->args[1]->code != MIR_CONST ||
        field->args[2]->code != MIR_CONST || width >= 64 || position >= 64 ||
        now->machine->bits_big_endian)
        return;
    uint64_t mask = mir_mask((unsigned)width) << position;
    uint64_t merged = ((uint64_t)old.offset & ~mask) | ((uint64_t)bits.offset << position & mask);
    write_register(now, (uint32_t)reg->number,
                   narrow(now, constant((int64_t)merged), reg->mode->size));
}

/* Some machines' loads fill the whole register, and their back ends count on it. */
static bool extends_sign(const mir_machine *machine, const mir_expr *source)
{
    uint32_t size = source->mode->size;
    return source->code == MIR_MEM && (size == 1 || size == 2 || size == 4) &&
           machine->word_operations && machine->load_extension[size / 2] == MIR_EXTEND_SIGN;
}

/* A stack that grows down is only ever rounded down, and its addresses are moved whole. The
   caller's frame pointer says nothing of where the stack is. */
static bool garbles_stack_address(const mir_pending_step *now, const mir_expr *place,
                                  const mir_expr *source)
{
    const mir_machine *machine = now->machine;
    const mir_expr *from = source->count == 2 ? source->args[0] : source;
    if (!builds_frame(now->insn) || from->code != MIR_REG || from->span != 1 ||
        (place->number != machine->stack_pointer &&
         (place->number != machine->frame_pointer ||
          !(now->function->abi.flags & MIR_FUNCTION_FRAME_POINTER))))
        return false;
    mir_tracked value = value_of(now, (uint32_t)from->number);
    if (value.kind != MIR_TRACKED_STACK)
        return value.kind == MIR_TRACKED_ENTRY && value.base == machine->frame_pointer &&
               place->number == machine->stack_pointer &&
               !(now->function->abi.flags & MIR_FUNCTION_EH_RETURN);
    if (source->code == MIR_AND)
        return source->args[1]->code == MIR_CONST &&
               (uint64_t)source->args[1]->number <= UINT16_MAX >> 1;
    if (source->code == MIR_IOR || source->code == MIR_XOR || source->code == MIR_MULT)
        return !machine->stack_grows_up && source->args[1]->code == MIR_CONST &&
               source->args[1]->number != (source->code == MIR_MULT);
    /* A return that pops the frame may have only one pattern for all widths, as on microMIPS. */
    return machine->pointer_size >= 4 && place->mode->size < machine->pointer_size &&
           now->insn->kind != MIR_INSN_JUMP;
}

static bool is_part_of_stack_pointer(const mir_pending_step *now, const mir_expr *place)
{
    return place->code == MIR_STRICT_LOW_PART && place->args[0]->code == MIR_REG &&
           place->args[0]->number == now->machine->stack_pointer;
}

static void run_set(mir_pending_step *now, const mir_expr *place, const mir_expr *source)
{
    if (place->code == MIR_MEM) {
        store(now, place, source);
    } else if (place->code == MIR_ZERO_EXTRACT) {
        insert_field(now, place, evaluate(now, source));
    } else if (is_part_of_stack_pointer(now, place)) {
        /* Clearing its low bytes is a short way to realign it. */
        uint32_t size = place->args[0]->mode->size;
        bool clears = source->code == MIR_CONST && source->number == 0 && size < 8;
        write_register(now, now->machine->stack_pointer,
                       clears ? realign(now, ~mir_mask(size * 8)) : unknown);
    } else if (place->code != MIR_REG || place->span == 0) {
        evaluate(now, source);
        if (place->has & MIR_HAS_MEM && place->count && place->args[0]->code == MIR_MEM)
            follow_access(now, place->args[0], true);
    } else if (place->span > 1) {
        set_in_parts(now, place, source);
    } else {
        mir_tracked value = evaluate(now, source);
        const mir_expr *equal = now->insn->equal;
        if (value.kind != MIR_TRACKED_STACK && now->cursor->records &&
            garbles_stack_address(now, place, source)) {
            now->track->garbler = now->insn;
            now->track->garbler_block = (uint32_t)(now->cursor->block - now->function->blocks);
        }
        if (!value.kind && equal && equal->code == MIR_CONST && now->insn->effect_count == 1)
            value = constant(equal->number);
        if (place->number == now->machine->stack_pointer && value.kind != MIR_TRACKED_STACK)
            value = moved_stack_pointer(now, source);
        else if (!value.kind)
            return;
        value = narrow(now, value, place->mode->size);
        if (value.kind == MIR_TRACKED_CONSTANT && extends_sign(now->machine, source))
            value = constant(value.offset);
        write_register(now, (uint32_t)place->number, value);
    }
}

/* An opaque operation in a prologue may step the addresses that it is given, and not say so. */
static void forget_operands(mir_pending_step *now, const mir_expr *operation)
{
    for (unsigned i = 0; i < operation->count; i++) {
        const mir_expr *reg = operation->args[i];
        if (reg->code == MIR_REG && reg->number != now->machine->stack_pointer &&
            reg->number != now->machine->frame_pointer &&
            read_register(now, reg).kind == MIR_TRACKED_STACK)
            write_register(now, (uint32_t)reg->number, unknown);
    }
}

static void run_effect(mir_pending_step *now, const mir_expr *effect)
{
    if (effect->code == MIR_SET) {
        run_set(now, effect->args[0], effect->args[1]);
    } else if (effect->code == MIR_COND_EXEC) {
        bool uncertain = now->uncertain;
        now->uncertain = true;
        run_effect(now, effect->args[1]);
        now->uncertain = uncertain;
    } else if (effect->code == MIR_UNSPEC_VOLATILE && (now->insn->flags & MIR_INSN_PROLOGUE)) {
        forget_operands(now, effect);
    } else if (effect->code != MIR_CLOBBER && effect->code != MIR_USE &&
               (effect->has & MIR_HAS_MEM)) {
        evaluate(now, effect);
    }
}

static void run_implied_effect(mir_pending_step *now, const mir_implied_effect *effect)
{
    mir_tracked from = mir_tracked_plus(value_of(now, effect->from), effect->offset);
    switch (effect->kind) {
    case MIR_IMPLIED_COPY:
        write_register(now, effect->reg, from);
        break;
    case MIR_IMPLIED_SUBTRACT:
        from.offset = (int64_t) - (uint64_t)from.offset;
        /* Fall through. */
    case MIR_IMPLIED_ADD:
        write_register(now, effect->reg,
                       from.kind == MIR_TRACKED_CONSTANT
                           ? mir_tracked_plus(value_of(now, effect->reg), from.offset)
                           : unknown);
        break;
    case MIR_IMPLIED_SAVE:
        write_slot(now, from, effect->size, value_of(now, effect->reg));
        break;
    case MIR_IMPLIED_RESTORE:
        write_register(now, effect->reg, read_slot(now, from, effect->size));
        break;
    case MIR_IMPLIED_UNWIND:
        write_register(now, effect->reg, from);
        now->cursor->released = from.kind != MIR_TRACKED_STACK;
        break;
    case MIR_IMPLIED_RELEASE:
        now->cursor->released = true;
        break;
    }
}

static unsigned ask_target(const mir_pending_step *now, mir_implied_effect *effects)
{
    const mir_insn *insn = now->insn;
    const mir_frame_hooks *hooks = now->function->target->frame;
    if (!hooks || !hooks->implied_effects || !(now->function->properties & MIR_FRAME_LAID_OUT))
        return 0;
    const mir_expr *target = insn->kind == MIR_INSN_JUMP ? mir_jump_target(insn) : NULL;
    if (!(insn->has & MIR_HAS_OPAQUE) && !builds_frame(insn) && !mir_is_sibling_call(insn) &&
        !(target && !(target->has & MIR_HAS_LABEL)))
        return 0;
    return hooks->implied_effects(now->function, insn, effects);
}

/* A sibling call is an exit: what its callee pops and destroys is not this function's affair. */
void mir_track_item(mir_pending_step *now, const mir_item *item)
{
    const mir_insn *insn = now->insn = item->insn;
    mir_implied_effect implied[MIR_MAX_IMPLIED];
    bool ordinary = insn->kind == MIR_INSN_PLAIN && !insn->flags && !(insn->has & MIR_HAS_OPAQUE);
    unsigned count = ordinary || item->phase == MIR_ISSUE ? 0 : ask_target(now, implied);
    now->overruled = count && implied[0].kind == MIR_IMPLIED_SAVE;
    if (item->phase != MIR_TRANSFER && !mir_is_sibling_call(insn))
        for (unsigned i = 0; i < insn->effect_count; i++)
            run_effect(now, insn->effects[i]);
    for (unsigned i = 0; i < count; i++)
        run_implied_effect(now, &implied[i]);
}
