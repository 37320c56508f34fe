/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/text/spelling.h"

const mir_word mir_mode_class_words[] = {
    {"void", MIR_MODE_VOID},   {"block", MIR_MODE_BLOCK},
    {"int", MIR_MODE_INT},     {"float", MIR_MODE_FLOAT},
    {"cc", MIR_MODE_CC},       {"vector", MIR_MODE_VECTOR},
    {"other", MIR_MODE_OTHER}, {NULL, 0},
};

const mir_word mir_insn_kind_words[] = {
    {"insn", MIR_INSN_PLAIN},       {"jump_insn", MIR_INSN_JUMP}, {"call_insn", MIR_INSN_CALL},
    {"debug_insn", MIR_INSN_DEBUG}, {"note", MIR_INSN_NOTE},      {NULL, 0},
};

const mir_word mir_edge_words[] = {
    {"fallthrough", MIR_EDGE_FALLTHROUGH},
    {"branch", MIR_EDGE_BRANCH},
    {"exception", MIR_EDGE_EXCEPTION},
    {"abnormal", MIR_EDGE_ABNORMAL},
    {NULL, 0},
};

const mir_word mir_when_words[] = {
    {"if-taken", MIR_IF_TAKEN},
    {"if-not-taken", MIR_IF_NOT_TAKEN},
    {NULL, 0},
};

const mir_word mir_extension_words[] = {
    {"none", MIR_EXTEND_NONE},
    {"zero", MIR_EXTEND_ZERO},
    {"sign", MIR_EXTEND_SIGN},
    {NULL, 0},
};

const mir_word mir_access_words[] = {
    {"volatile", MIR_ACCESS_VOLATILE}, {"readonly", MIR_ACCESS_READONLY},
    {"spill", MIR_ACCESS_SPILL},       {"save", MIR_ACCESS_SAVE},
    {"local", MIR_ACCESS_LOCAL},       {"outside", MIR_ACCESS_OUTSIDE},
    {"no-trap", MIR_ACCESS_NO_TRAP},   {NULL, 0},
};

const mir_word mir_licence_words[] = {
    {"no-nans", MIR_LICENCE_NO_NANS},
    {"no-signed-zeros", MIR_LICENCE_NO_SIGNED_ZEROS},
    {"unsafe-math", MIR_LICENCE_UNSAFE_MATH},
    {"store-data-races", MIR_LICENCE_STORE_DATA_RACES},
    {"delete-dead-exceptions", MIR_LICENCE_DELETE_DEAD_EXCEPTIONS},
    {NULL, 0},
};

const mir_word mir_symbol_words[] = {
    {"readonly", MIR_SYMBOL_READONLY},
    {"weak", MIR_SYMBOL_WEAK},
    {"anchor", MIR_SYMBOL_ANCHOR},
    {"may-alias", MIR_SYMBOL_MAY_ALIAS},
    {NULL, 0},
};

const mir_word mir_reference_words[] = {
    {"constant", MIR_REFERENCE_CONSTANT},
    {"unaliased", MIR_REFERENCE_UNALIASED},
    {"off-frame", MIR_REFERENCE_OFF_FRAME},
    {"partial", MIR_REFERENCE_PARTIAL},
    {"points-to", MIR_POINTS_TO},
    {"nonlocal", MIR_POINTS_TO_NONLOCAL},
    {"escaped", MIR_POINTS_TO_ESCAPED},
    {"unit-escaped", MIR_POINTS_TO_UNIT_ESCAPED},
    {"some-nonlocal", MIR_POINTS_TO_SOME_NONLOCAL},
    {"some-escaped", MIR_POINTS_TO_SOME_ESCAPED},
    {"some-unit-escaped", MIR_POINTS_TO_SOME_UNIT_ESCAPED},
    {NULL, 0},
};

const mir_word mir_level_words[] = {
    {"array", MIR_LEVEL_ARRAY},
    {"punned", MIR_LEVEL_PUNNED},
    {NULL, 0},
};

const mir_word mir_register_words[] = {
    {"fixed", MIR_REGISTER_FIXED},   {"global", MIR_REGISTER_GLOBAL}, {"soft", MIR_REGISTER_SOFT},
    {"flags", MIR_REGISTER_FLAGS},   {"stack", MIR_REGISTER_STACK},   {"zero", MIR_REGISTER_ZERO},
    {"shadow", MIR_REGISTER_SHADOW}, {"float", MIR_REGISTER_FLOAT},   {NULL, 0},
};

const mir_word mir_abi_words[] = {
    {"frame-pointer", MIR_FUNCTION_FRAME_POINTER},
    {"alloca", MIR_FUNCTION_ALLOCA},
    {"realigns", MIR_FUNCTION_REALIGNS},
    {"eh-return", MIR_FUNCTION_EH_RETURN},
    {"setjmp", MIR_FUNCTION_SETJMP},
    {"nonlocal", MIR_FUNCTION_NONLOCAL},
    {"naked", MIR_FUNCTION_NAKED},
    {"interrupt", MIR_FUNCTION_INTERRUPT},
    {"split-stack", MIR_FUNCTION_SPLIT_STACK},
    {"noreturn", MIR_FUNCTION_NORETURN},
    {NULL, 0},
};

const mir_word mir_block_words[] = {
    {"cold", MIR_BLOCK_COLD},
    {"barrier", MIR_BLOCK_BARRIER},
    {"address-taken", MIR_BLOCK_ADDRESS_TAKEN},
    {NULL, 0},
};

const mir_word mir_insn_words[] = {
    {"frame-related", MIR_INSN_FRAME_RELATED}, {"prologue", MIR_INSN_PROLOGUE},
    {"epilogue", MIR_INSN_EPILOGUE},           {"may-throw", MIR_INSN_MAY_THROW},
    {"nonlocal", MIR_INSN_NONLOCAL},           {NULL, 0},
};

const mir_word mir_call_words[] = {
    {"const", MIR_CALL_CONST},
    {"pure", MIR_CALL_PURE},
    {"noreturn", MIR_CALL_NORETURN},
    {"sibling", MIR_CALL_SIBLING},
    {"returns-twice", MIR_CALL_RETURNS_TWICE},
    {"fake", MIR_CALL_FAKE},
    {"may-loop", MIR_CALL_MAY_LOOP},
    {NULL, 0},
};

const mir_word mir_operand_words[] = {
    {"implicit", MIR_OPERAND_IMPLICIT}, {"early-clobber", MIR_OPERAND_EARLY_CLOBBER},
    {"undef", MIR_OPERAND_UNDEF},       {"new", MIR_OPERAND_NEW},
    {"commutes", MIR_OPERAND_COMMUTES}, {NULL, 0},
};

const mir_word mir_item_words[] = {
    {"ineligible", MIR_ITEM_INELIGIBLE},
    {"from-target", MIR_ITEM_FROM_TARGET},
    {NULL, 0},
};

const mir_word mir_machine_words[] = {
    {"big-endian", offsetof(mir_machine, big_endian)},
    {"registers-big-endian", offsetof(mir_machine, registers_big_endian)},
    {"bits-big-endian", offsetof(mir_machine, bits_big_endian)},
    {"stack-grows-up", offsetof(mir_machine, stack_grows_up)},
    {"shift-count-truncated", offsetof(mir_machine, shift_count_truncated)},
    {"word-operations", offsetof(mir_machine, word_operations)},
    {"spreads-vectors", offsetof(mir_machine, spreads_vectors)},
    {NULL, 0},
};

const mir_word mir_abi_list_words[] = {
    {"arguments", offsetof(mir_abi, arguments)},
    {"results", offsetof(mir_abi, results)},
    {"exit-uses", offsetof(mir_abi, exit_uses)},
    {"exception-data", offsetof(mir_abi, exception_data)},
    {NULL, 0},
};

const mir_word *mir_find_word(const mir_word *table, const char *text, size_t length)
{
    for (; table->text && length; table++)
        if (table->text[0] == text[0] && strncmp(table->text, text, length) == 0 &&
            !table->text[length])
            return table;
    return NULL;
}

const char *mir_word_for(const mir_word *table, uint32_t value)
{
    while (table->text && table->value != value)
        table++;
    return table->text;
}

enum { QI, HI, SI, DI, SF, DF };

static const mir_mode standard_modes[] = {
    [QI] = {"QI", MIR_MODE_INT, 1, 8, NULL},
    [HI] = {"HI", MIR_MODE_INT, 2, 16, NULL},
    [SI] = {"SI", MIR_MODE_INT, 4, 32, NULL},
    [DI] = {"DI", MIR_MODE_INT, 8, 64, NULL},
    [SF] = {"SF", MIR_MODE_FLOAT, 4, 32, NULL},
    [DF] = {"DF", MIR_MODE_FLOAT, 8, 64, NULL},
    {"BLK", MIR_MODE_BLOCK, 0, 0, NULL},
    {"BI", MIR_MODE_INT, 1, 1, NULL},
    {"TI", MIR_MODE_INT, 16, 128, NULL},
    {"OI", MIR_MODE_INT, 32, 256, NULL},
    {"HF", MIR_MODE_FLOAT, 2, 16, NULL},
    {"XF", MIR_MODE_FLOAT, 16, 80, NULL},
    {"TF", MIR_MODE_FLOAT, 16, 128, NULL},
    {"CC", MIR_MODE_CC, 4, 32, NULL},
    {"CCZ", MIR_MODE_CC, 4, 32, NULL},
    {"CCC", MIR_MODE_CC, 4, 32, NULL},
    {"CCNO", MIR_MODE_CC, 4, 32, NULL},
    {"CCGC", MIR_MODE_CC, 4, 32, NULL},
    {"CCGOC", MIR_MODE_CC, 4, 32, NULL},
    {"CCFP", MIR_MODE_CC, 4, 32, NULL},
    {"V2SI", MIR_MODE_VECTOR, 8, 64, &standard_modes[SI]},
    {"V2SF", MIR_MODE_VECTOR, 8, 64, &standard_modes[SF]},
    {"V16QI", MIR_MODE_VECTOR, 16, 128, &standard_modes[QI]},
    {"V8HI", MIR_MODE_VECTOR, 16, 128, &standard_modes[HI]},
    {"V4SI", MIR_MODE_VECTOR, 16, 128, &standard_modes[SI]},
    {"V2DI", MIR_MODE_VECTOR, 16, 128, &standard_modes[DI]},
    {"V4SF", MIR_MODE_VECTOR, 16, 128, &standard_modes[SF]},
    {"V2DF", MIR_MODE_VECTOR, 16, 128, &standard_modes[DF]},
    {"V8SI", MIR_MODE_VECTOR, 32, 256, &standard_modes[SI]},
    {"V4DI", MIR_MODE_VECTOR, 32, 256, &standard_modes[DI]},
    {"V8SF", MIR_MODE_VECTOR, 32, 256, &standard_modes[SF]},
    {"V4DF", MIR_MODE_VECTOR, 32, 256, &standard_modes[DF]},
};

const mir_mode *mir_standard_mode(const char *text, size_t length)
{
    for (size_t i = 0; i < sizeof standard_modes / sizeof *standard_modes; i++)
        if (strncmp(standard_modes[i].name, text, length) == 0 && !standard_modes[i].name[length])
            return &standard_modes[i];
    bool is_void = length == 4 && memcmp(text, mir_void_mode.name, length) == 0;
    return is_void ? &mir_void_mode : NULL;
}

bool mir_same_mode(const mir_mode *a, const mir_mode *b)
{
    if (!a || !b)
        return a == b;
    return a->kind == b->kind && a->size == b->size && a->precision == b->precision &&
           strcmp(a->name, b->name) == 0 && mir_same_mode(a->element, b->element);
}

const bool mir_name_bytes[256] = {
    ['$'] = 1, ['%'] = 1, ['*'] = 1, ['+'] = 1, ['-'] = 1, ['.'] = 1, ['_'] = 1, ['0'] = 1,
    ['1'] = 1, ['2'] = 1, ['3'] = 1, ['4'] = 1, ['5'] = 1, ['6'] = 1, ['7'] = 1, ['8'] = 1,
    ['9'] = 1, ['a'] = 1, ['b'] = 1, ['c'] = 1, ['d'] = 1, ['e'] = 1, ['f'] = 1, ['g'] = 1,
    ['h'] = 1, ['i'] = 1, ['j'] = 1, ['k'] = 1, ['l'] = 1, ['m'] = 1, ['n'] = 1, ['o'] = 1,
    ['p'] = 1, ['q'] = 1, ['r'] = 1, ['s'] = 1, ['t'] = 1, ['u'] = 1, ['v'] = 1, ['w'] = 1,
    ['x'] = 1, ['y'] = 1, ['z'] = 1, ['A'] = 1, ['B'] = 1, ['C'] = 1, ['D'] = 1, ['E'] = 1,
    ['F'] = 1, ['G'] = 1, ['H'] = 1, ['I'] = 1, ['J'] = 1, ['K'] = 1, ['L'] = 1, ['M'] = 1,
    ['N'] = 1, ['O'] = 1, ['P'] = 1, ['Q'] = 1, ['R'] = 1, ['S'] = 1, ['T'] = 1, ['U'] = 1,
    ['V'] = 1, ['W'] = 1, ['X'] = 1, ['Y'] = 1, ['Z'] = 1,
};

uint32_t mir_refs_of_expr(const mir_insn *insn, const mir_expr *reg, unsigned direction)
{
    uint32_t mask = 0;
    for (uint32_t r = 0; r < insn->ref_count && r < 32; r++)
        if (insn->refs[r].expr == reg && (insn->refs[r].flags & direction))
            mask |= 1U << r;
    return mask;
}

uint32_t mir_refs_of_register(const mir_insn *insn, uint32_t reg, unsigned direction)
{
    uint32_t mask = 0;
    for (uint32_t r = 0; r < insn->ref_count && r < 32; r++)
        if (insn->refs[r].reg == reg && (insn->refs[r].flags & direction))
            mask |= 1U << r;
    return mask;
}
