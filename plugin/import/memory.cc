/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What GCC knows of a memory access beyond its address. */
#include "plugin/import/state.h"

#include "alias.h"
#include "df.h"
#include "gimple.h"
#include "gimple-ssa.h"
#include "tree-dfa.h"

namespace
{

/* 0 until a prologue has shown it. Asking GCC any earlier would create the set. */
alias_set_type frame_alias_set;

bool is_argument_register(const_rtx x)
{
    return REG_P(x) && HARD_REGISTER_P(x) && FUNCTION_ARG_REGNO_P(OUTGOING_REGNO(REGNO(x)));
}

/* True for a parameter or result that lives in the caller's memory, at an address that is passed.
 */
bool is_passed_by_reference(tree decl)
{
    if (TREE_CODE(decl) == RESULT_DECL)
        return !DECL_BY_REFERENCE(decl) && (cfun->returns_struct || cfun->returns_pcc_struct);
    const_rtx place = TREE_CODE(decl) == PARM_DECL ? DECL_INCOMING_RTL(decl) : nullptr;
    return place && MEM_P(place) && (MEM_P(XEXP(place, 0)) || is_argument_register(XEXP(place, 0)));
}

/* The rule by which dse.cc lets stores to a variable in the frame move across calls, or die at
   them. Variables that share a stack slot have a pointer, which says if any address is taken. */
bool is_private_local(tree decl)
{
    if ((!VAR_P(decl) && TREE_CODE(decl) != PARM_DECL && TREE_CODE(decl) != RESULT_DECL) ||
        is_global_var(decl) || TREE_ADDRESSABLE(decl) || is_passed_by_reference(decl))
        return false;
    auto *pointers = cfun->gimple_df ? cfun->gimple_df->decls_to_pointers : nullptr;
    const tree *pointer = pointers ? pointers->get(decl) : nullptr;
    return !pointer || !TREE_ADDRESSABLE(*pointer);
}

bool stores_argument_register(const_rtx x)
{
    bool found = is_argument_register(x);
    if (GET_CODE(x) == SET)
        return MEM_P(SET_DEST(x)) && stores_argument_register(SET_SRC(x));
    for_each_operand(x, [&](rtx operand) { found = found || stores_argument_register(operand); });
    return found;
}

/* Some prologues use the alias set of saves to store unnamed or split arguments too, which the
   body then reads. */
bool is_save_slot(const mem_attrs *attributes)
{
    if (attributes->expr || !epilogue_completed || !frame_alias_set ||
        attributes->alias != frame_alias_set)
        return false;
    const rtx_insn *insn = import_find_insn(importer.uid);
    return known_eq(crtl->args.pretend_args_size, 0) || !insn || !NONJUMP_INSN_P(insn) ||
           !stores_argument_register(PATTERN(insn));
}

bool reaches_outside(tree decl, int64_t offset, const mem_attrs *attributes)
{
    poly_int64 size;
    if (!DECL_SIZE_UNIT(decl) || !poly_int_tree_p(DECL_SIZE_UNIT(decl), &size))
        return false;
    int64_t accessed = attributes->size_known_p ? evaluate(attributes->size) : 1;
    /* A scalar that is kept in a wider mode is read and written in that mode. So is a parameter
       that came in a register. */
    if (!AGGREGATE_TYPE_P(TREE_TYPE(decl)) ||
        (TREE_CODE(decl) == PARM_DECL && offset == 0 && accessed <= UNITS_PER_WORD))
        return offset <= -accessed || offset >= evaluate(size);
    return offset < 0 || offset > evaluate(size) - accessed;
}

void describe_object(const mem_attrs *attributes, mir_access &access)
{
    poly_int64 start = 0;
    tree base = get_addr_base_and_unit_offset(attributes->expr, &start);
    bool offset_known = base && attributes->offset_known_p;
    if (!base)
        base = get_base_address(attributes->expr);
    if (!base || !DECL_P(base))
        return;
    access.object = DECL_UID(resolve_alias(base)) + 1;
    if (offset_known) {
        access.flags |= MIR_ACCESS_OFFSET_KNOWN;
        access.offset = evaluate(start + attributes->offset);
    }
    if (base == get_spill_slot_decl(false)) {
        access.flags |= MIR_ACCESS_SPILL;
        return;
    }
    if (size_of_decl(base) <= UINT32_MAX)
        access.extent = size_of_decl(base);
    if (is_private_local(base))
        access.flags |= MIR_ACCESS_LOCAL;
    if (offset_known && reaches_outside(base, access.offset, attributes))
        access.flags |= MIR_ACCESS_OUTSIDE;
}

mir_access describe_attributes(const mem_attrs *attributes)
{
    mir_access access = {};
    access.space = attributes->addrspace;
    access.alias_set = attributes->alias;
    import_alias_set(attributes->alias);
    if (attributes->align > BITS_PER_UNIT)
        access.align = least_bit_hwi(attributes->align) / BITS_PER_UNIT;
    if (attributes->expr)
        describe_object(attributes, access);
    if (attributes->expr && !(access.flags & MIR_ACCESS_SPILL))
        access.reference = import_reference(attributes);
    return access;
}

/* GCC never alters a mem_attrs, and copies of a MEM share theirs. */
mir_access recall_attributes(const mem_attrs *attributes)
{
    if (!attributes->expr)
        return describe_attributes(attributes);
    auto key = reinterpret_cast<uintptr_t>(attributes);
    if (const void *known = mir_map_get(&importer.accesses, key).constant)
        return *static_cast<const mir_access *>(known);
    mir_access access = describe_attributes(attributes);
    const mir_access *kept = MIR_COPY(&importer.pool->arena, mir_access, &access, 1);
    mir_map_at(&importer.pool->arena, &importer.accesses, key)->constant = kept;
    return access;
}

bool is_dereference(tree expr)
{
    tree base = expr ? get_base_address(expr) : NULL_TREE;
    return base && TREE_CODE(base) == MEM_REF && TREE_CODE(TREE_OPERAND(base, 0)) == SSA_NAME;
}

/* An access is known again by its insn or, if a pass replaces that, by the source's expression. */
bool note_overrun(const_rtx mem)
{
    mir_map_at(&importer.pool->arena, &importer.overruns, importer.uid)->number = 1;
    if (is_dereference(MEM_EXPR(mem)))
        mir_map_at(&importer.pool->arena, &importer.overruns,
                   reinterpret_cast<uintptr_t>(MEM_EXPR(mem)))
            ->number = 1;
    return true;
}

bool is_known_overrun(const_rtx mem)
{
    return mir_map_get(&importer.overruns, importer.uid).number ||
           (MEM_EXPR(mem) &&
            mir_map_get(&importer.overruns, reinterpret_cast<uintptr_t>(MEM_EXPR(mem))).number);
}

/* What a pseudo that is set only once is set to, or else the register itself. */
rtx only_value_of(rtx reg)
{
    if (!REG_P(reg) || HARD_REGISTER_P(reg) || !df || REGNO(reg) >= df->regs_inited ||
        DF_REG_DEF_COUNT(REGNO(reg)) != 1)
        return reg;
    df_ref def = DF_REG_DEF_CHAIN(REGNO(reg));
    const rtx_insn *insn = DF_REF_IS_ARTIFICIAL(def) ? nullptr : DF_REF_INSN(def);
    const_rtx set = is_in_chain(insn) && NONJUMP_INSN_P(insn) ? PATTERN(insn) : nullptr;
    if (set && GET_CODE(set) == PARALLEL && XVECLEN(set, 0))
        set = XVECEXP(set, 0, 0);
    return set && GET_CODE(set) == SET && SET_DEST(set) == reg ? SET_SRC(set) : reg;
}

/* Part of a bit field, an expanded memcpy or an access through a pointer names no variable. Until
   allocation, though, the frame holds only the source's variables, so an access that leaves it is
   out of their bounds. */
bool overruns_frame(rtx mem)
{
    if (reload_completed)
        return importer.overruns.count && is_known_overrun(mem);
    /* What is older than the body takes in the parameters, and may save variadic ones out there. */
    if (parm_birth_insn && (int)importer.uid < INSN_UID(parm_birth_insn))
        return false;
    poly_int64 offset;
    const frame_address address = resolve_virtual(strip_offset(XEXP(mem, 0), &offset));
    if (!address.base)
        return false;
    rtx base = address.base;
    offset += address.offset;
    bool through_pointer = is_dereference(MEM_EXPR(mem));
    /* The source gets at the stack pointer through a register variable. */
    if (base == stack_pointer_rtx && !cfun->calls_alloca && through_pointer)
        return note_overrun(mem);
    /* va_arg reads the saved registers through a pointer, and they lie beyond the variables. */
    if (through_pointer && cfun->stdarg)
        return false;
    if (through_pointer)
        base = strip_offset_and_add(only_value_of(base), &offset);
    if (base != frame_pointer_rtx ||
        (frame_pointer_rtx == hard_frame_pointer_rtx && !through_pointer) ||
        frame_pointer_rtx == arg_pointer_rtx)
        return false;
    int64_t place = evaluate(offset) - targetm.starting_frame_offset();
    int64_t end = FRAME_GROWS_DOWNWARD ? 0 : evaluate(get_frame_size());
    return place + MAX(evaluate(GET_MODE_SIZE(GET_MODE(mem))), 1) > end && note_overrun(mem);
}

} // namespace

void learn_frame_alias_set(const_rtx x)
{
    if (frame_alias_set)
        return;
    if (MEM_P(x) && MEM_ALIAS_SET(x) && !MEM_EXPR(x) && MEM_NOTRAP_P(x) && !MEM_READONLY_P(x))
        frame_alias_set = get_frame_alias_set();
    for_each_operand(x, learn_frame_alias_set);
}

const mir_access *import_access(rtx mem)
{
    const mem_attrs *attributes = get_mem_attrs(mem);
    mir_access access = recall_attributes(attributes);
    access.flags |= (MEM_VOLATILE_P(mem) ? MIR_ACCESS_VOLATILE : 0) |
                    (MEM_READONLY_P(mem) ? MIR_ACCESS_READONLY : 0) |
                    (MEM_NOTRAP_P(mem) ? MIR_ACCESS_NO_TRAP : 0);
    if (GET_MODE(mem) == BLKmode && attributes->size_known_p)
        access.size = MAX(evaluate(attributes->size), 0);
    if (is_save_slot(attributes))
        access.flags |= MIR_ACCESS_SAVE;
    if (!access.object && !(access.flags & MIR_ACCESS_SAVE) && overruns_frame(mem))
        access.flags |= MIR_ACCESS_OUTSIDE;
    return mir_intern_access(importer.pool, &access);
}
