/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What each symbol names: its size and alignment, and the object or block that it lies in. */
#include "plugin/import/state.h"

#include "cgraph.h"
#include "output.h"
#include "varasm.h"

namespace
{

mir_symbol_facts *recorded_facts(const char *name)
{
    return static_cast<mir_symbol_facts *>(
        mir_map_get(importer.symbols, mir_name_hash(name)).pointer);
}

/* `name` is interned. */
mir_symbol_facts *facts_for(const char *name)
{
    if (mir_symbol_facts *known = recorded_facts(name))
        return known;
    mir_symbol_facts *facts = MIR_NEW(&importer.pool->arena, mir_symbol_facts, 1);
    facts->name = name;
    mir_map_at(&importer.pool->arena, importer.symbols, mir_name_hash(name))->pointer = facts;
    return facts;
}

const char *name_of_symbol(const_rtx symbol)
{
    return import_symbol(XSTR(symbol, 0))->name;
}

object_block *block_holding(const_rtx symbol)
{
    return SYMBOL_REF_HAS_BLOCK_INFO_P(symbol) ? SYMBOL_REF_BLOCK(symbol) : nullptr;
}

/* A block has no symbol, so it is named after its first object. It grows as objects are placed. */
const mir_symbol_facts *describe_block(const object_block *block)
{
    const char *first = vec_safe_length(block->objects) ? XSTR((*block->objects)[0], 0) : "";
    mir_symbol_facts *facts =
        facts_for(import_symbol(mir_format(importer.scratch, "*block.%s", first))->name);
    unsigned flags = block->sect->common.flags;
    bool is_written = (flags & SECTION_WRITE) && !(flags & SECTION_RELRO);
    facts->flags = MIR_SYMBOL_ANCHOR | (is_written ? 0 : MIR_SYMBOL_READONLY);
    facts->size = block->size;
    facts->align = block->alignment / BITS_PER_UNIT;
    return facts;
}

void place_in_block(const_rtx symbol, mir_symbol_facts *facts)
{
    const object_block *block = block_holding(symbol);
    if (SYMBOL_REF_BLOCK_OFFSET(symbol) >= 0) {
        facts->base = describe_block(block)->name;
        facts->offset = SYMBOL_REF_BLOCK_OFFSET(symbol);
        return;
    }
    mir_map_value *seen =
        mir_map_at(&importer.pool->arena, &importer.unplaced, reinterpret_cast<uintptr_t>(block));
    if (!seen->number)
        seen->number = vec_safe_length(block->objects) + 1;
}

/* Moves a symbol, and the aliases that have it as their base, into its block. */
void place_late(const_rtx symbol)
{
    mir_symbol_facts *placed = recorded_facts(name_of_symbol(symbol));
    if (!placed || placed->base)
        return;
    place_in_block(symbol, placed);
    for (uint32_t i = 0; i < importer.symbols->capacity; i++) {
        auto *alias = static_cast<mir_symbol_facts *>(importer.symbols->entries[i].value.pointer);
        if (alias && alias->base == placed->name) {
            alias->base = placed->base;
            alias->offset = placed->offset;
        }
    }
}

/* GCC gives an object its place when it first addresses it from an anchor, which may be in a
   later pass than one that used its name. */
void place_new_objects(const object_block *block)
{
    auto key = reinterpret_cast<uintptr_t>(block);
    uint64_t seen = mir_map_get(&importer.unplaced, key).number;
    if (!seen)
        return;
    unsigned count = vec_safe_length(block->objects);
    for (unsigned i = seen - 1; i < count; i++)
        place_late((*block->objects)[i]);
    mir_map_at(&importer.pool->arena, &importer.unplaced, key)->number = count + 1;
}

void describe_anchor(const_rtx anchor, mir_symbol_facts *facts)
{
    place_new_objects(block_holding(anchor));
    const mir_symbol_facts *block = describe_block(block_holding(anchor));
    int64_t offset = SYMBOL_REF_BLOCK_OFFSET(anchor);
    facts->flags = block->flags;
    facts->base = block->name;
    facts->offset = offset;
    facts->size = offset >= 0 ? MAX(static_cast<int64_t>(block->size) - offset, 0) : 0;
    facts->align = least_bit_hwi(block->align | offset);
}

void describe_alias(tree target, mir_symbol_facts *facts)
{
    const_rtx place = DECL_RTL_IF_SET(target);
    if (place && MEM_P(place) && SYMBOL_REF_P(XEXP(place, 0))) {
        const char *name = name_of_symbol(XEXP(place, 0));
        import_symbol_facts(XEXP(place, 0), name);
        const mir_symbol_facts *real = recorded_facts(name);
        facts->base = real->base ? real->base : name;
        facts->offset = real->offset;
    } else if (DECL_ASSEMBLER_NAME_SET_P(target)) {
        facts->base = import_symbol(IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME_RAW(target)))->name;
    }
    if (facts->base == facts->name)
        facts->base = nullptr;
    else if (!facts->base)
        facts->flags |= MIR_SYMBOL_MAY_ALIAS;
}

void describe_declared(tree decl, mir_symbol_facts *facts)
{
    if (VAR_P(decl)) {
        facts->size = size_of_decl(decl);
        facts->align = DECL_ALIGN_UNIT(decl);
        if (TREE_READONLY(decl) && !TREE_THIS_VOLATILE(decl))
            facts->flags |= MIR_SYMBOL_READONLY;
    }
    tree target = resolve_alias(decl);
    const symtab_node *node = decl_in_symtab_p(target) ? symtab_node::get(target) : nullptr;
    bool is_unresolved = node && node->alias;
    if (DECL_WEAK(decl) && (DECL_EXTERNAL(target) || is_unresolved))
        facts->flags |= MIR_SYMBOL_WEAK;
    if (is_unresolved)
        facts->flags |= MIR_SYMBOL_MAY_ALIAS;
    if (target != decl)
        describe_alias(target, facts);
}

} // namespace

tree resolve_alias(tree decl)
{
    symtab_node *node = decl_in_symtab_p(decl) ? symtab_node::get(decl) : nullptr;
    return node && node->alias ? node->ultimate_alias_target()->decl : decl;
}

int64_t size_of_decl(const_tree decl)
{
    poly_int64 size;
    if (!DECL_SIZE_UNIT(decl) || !poly_int_tree_p(DECL_SIZE_UNIT(decl), &size))
        return 0;
    return MAX(evaluate(size), 0);
}

void import_symbol_facts(const_rtx symbol, const char *name)
{
    if (SYMBOL_REF_ANCHOR_P(symbol) && block_holding(symbol)) {
        describe_anchor(symbol, facts_for(name));
        return;
    }
    if (recorded_facts(name))
        return;
    mir_symbol_facts *facts = facts_for(name);
    tree decl = SYMBOL_REF_DECL(symbol);
    if (CONSTANT_POOL_ADDRESS_P(symbol)) {
        facts->flags = MIR_SYMBOL_READONLY;
        facts->size = import_mode(get_pool_mode(symbol))->size;
        facts->align = GET_MODE_ALIGNMENT(get_pool_mode(symbol)) / BITS_PER_UNIT;
    } else if (decl && VAR_OR_FUNCTION_DECL_P(decl)) {
        describe_declared(decl, facts);
    } else if (!SYMBOL_REF_FUNCTION_P(symbol)) {
        facts->flags = MIR_SYMBOL_MAY_ALIAS;
    }
    if (!facts->base && block_holding(symbol))
        place_in_block(symbol, facts);
}
