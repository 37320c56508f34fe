/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The words of the text form that the printer and the parser share. */
#ifndef MIR_TEXT_SPELLING_H
#define MIR_TEXT_SPELLING_H

#include "core/ir/function.h"

enum { MIR_FORMAT_VERSION = 2 };

/* A table of words ends with a null `text`. `value` is a flag or an enumerator. */
typedef struct mir_word {
    const char *text;
    uint32_t value;
} mir_word;

extern const mir_word mir_mode_class_words[], mir_insn_kind_words[], mir_edge_words[],
    mir_when_words[], mir_extension_words[];
extern const mir_word mir_access_words[], mir_register_words[], mir_abi_words[], mir_block_words[],
    mir_insn_words[], mir_call_words[], mir_operand_words[], mir_item_words[], mir_licence_words[],
    mir_symbol_words[], mir_reference_words[], mir_level_words[];
/* The values are the offsets of members: bools of mir_machine, and lists of mir_abi. */
extern const mir_word mir_machine_words[], mir_abi_list_words[];

/* Null if the table lacks it. */
const mir_word *mir_find_word(const mir_word *table, const char *text, size_t length);
const char *mir_word_for(const mir_word *table, uint32_t value);

/* The mode that a name has if no line defines it, or null. */
const mir_mode *mir_standard_mode(const char *text, size_t length);
bool mir_same_mode(const mir_mode *a, const mir_mode *b);

/* How many hard registers from `number` hold a mode, unless the text says otherwise. */
static inline uint32_t mir_natural_span(const mir_machine *machine, uint32_t number,
                                        const mir_mode *mode)
{
    uint32_t size = machine->registers[number].size;
    return mode->size <= size || size == 0 ? 1 : (mode->size + size - 1) / size;
}

/* Whether a byte can be part of a name that has no quotes. */
extern const bool mir_name_bytes[256];

/* The flags among the first 32 references that go in one direction (MIR_REF_USE or MIR_REF_DEF):
   those that come from one REG, and those of one register. */
uint32_t mir_refs_of_expr(const mir_insn *insn, const mir_expr *reg, unsigned direction);
uint32_t mir_refs_of_register(const mir_insn *insn, uint32_t reg, unsigned direction);

#endif
