/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The register file, the modes and the calling conventions. They change only with a function's
   target options, so each variant is described once and kept until the compiler exits. */
#include "plugin/import/state.h"

#include "output.h"

struct convention_record {
    convention_record *next;
    unsigned abi;
    HARD_REG_SET clobbered, touched;
    mir_convention convention;
    uint16_t preserved[FIRST_PSEUDO_REGISTER];
};

/* What tells one variant of the machine from another. */
struct machine_key {
    const void *tables;
    HARD_REG_SET fixed, accessible, global;
    unsigned pic_register;
    unsigned options;
};

struct machine_record {
    machine_record *next;
    machine_key key;
    mir_machine machine;
    mir_register registers[FIRST_PSEUDO_REGISTER];
    machine_mode widest[FIRST_PSEUDO_REGISTER];
    mir_mode modes[NUM_MACHINE_MODES];
    const machine_mode *serving[NUM_MACHINE_MODES];
    mir_map conventions; /* Lists of convention_record, by hash. */
};

namespace
{

mir_arena lasting;
machine_record *records;

bool is_plain_float(machine_mode mode)
{
    if (GET_MODE_CLASS(mode) != MODE_FLOAT || MODE_COMPOSITE_P(mode))
        return false;
    const real_format *format = REAL_MODE_FORMAT(mode);
    return format && format->b == 2 && format->signbit_rw > 0;
}

void describe_mode(machine_mode mode, mir_mode *described)
{
    *described = {GET_MODE_NAME(mode), MIR_MODE_OTHER, 0, 0, nullptr};
    described->size = evaluate(GET_MODE_SIZE(mode));
    described->precision = described->size * BITS_PER_UNIT;
    if (mode == BLKmode) {
        described->kind = MIR_MODE_BLOCK;
    } else if (SCALAR_INT_MODE_P(mode)) {
        described->kind = MIR_MODE_INT;
        described->precision = evaluate(GET_MODE_PRECISION(mode));
    } else if (GET_MODE_CLASS(mode) == MODE_CC) {
        described->kind = MIR_MODE_CC;
    } else if (is_plain_float(mode)) {
        described->kind = MIR_MODE_FLOAT;
        described->precision = REAL_MODE_FORMAT(mode)->signbit_rw + 1;
    } else if (VECTOR_MODE_P(mode) && described->size &&
               evaluate(GET_MODE_NUNITS(mode)) * GET_MODE_UNIT_SIZE(mode) == described->size) {
        described->kind = MIR_MODE_VECTOR;
        described->element = import_mode(GET_MODE_INNER(mode));
    }
}

/* The bytes of `mode` that fall to each register, or 0 if it cannot start at this one. */
unsigned share_of(unsigned number, machine_mode mode)
{
    unsigned count = hard_regno_nregs(number, mode);
    if (count == 0 || mode == VOIDmode || mode == BLKmode)
        return 0;
    return CEIL(static_cast<unsigned>(evaluate(GET_MODE_SIZE(mode))), count);
}

void measure_register(unsigned number, machine_record *record)
{
    mir_register &described = record->registers[number];
    bool holds_flags = false;
    bool holds_data = false;
    record->widest[number] = reg_raw_mode[number];
    for (int i = 0; i < NUM_MACHINE_MODES; i++) {
        machine_mode mode = static_cast<machine_mode>(i);
        bool is_flags = GET_MODE_CLASS(mode) == MODE_CC;
        int64_t count = hard_regno_nregs(number, mode);
        int64_t known = (is_flags ? holds_flags : holds_data) ? described.size * count : 0;
        if (!count || evaluate(GET_MODE_SIZE(mode)) <= known ||
            !targetm.hard_regno_mode_ok(number, mode))
            continue;
        unsigned share = share_of(number, mode);
        (is_flags ? holds_flags : holds_data) = true;
        if (share > described.size && hard_regno_nregs(number, mode) == 1)
            record->widest[number] = mode;
        described.size = MAX(described.size, share);
    }
    if (!described.size)
        described.size = UNITS_PER_WORD;
    if (record->widest[number] == VOIDmode)
        record->widest[number] = word_mode;
    if (holds_flags && !holds_data)
        described.flags |= MIR_REGISTER_FLAGS;
}

bool is_soft(unsigned number)
{
    static const struct {
        unsigned from, to;
    } eliminations[] = ELIMINABLE_REGS;
    if (number == HARD_FRAME_POINTER_REGNUM || !fixed_regs[number])
        return false;
    for (const auto &elimination : eliminations)
        if (elimination.from == number && elimination.to != number)
            return true;
    return false;
}

/* GCC's name without its punctuation, or null if that is no identifier or is taken. */
const char *usable_name(const char *spelling, const machine_record *record, unsigned number)
{
    char name[32];
    size_t length = 0;
    for (; spelling && *spelling && length + 1 < sizeof name; spelling++)
        if (ISIDNUM(*spelling))
            name[length++] = *spelling;
    name[length] = '\0';
    if (!ISIDST(name[0]))
        return nullptr;
    for (unsigned other = 0; other < number; other++)
        if (record->registers[other].name[0] == name[0] &&
            record->registers[other].name[1] == name[1] &&
            strcmp(record->registers[other].name, name) == 0)
            return nullptr;
    return MIR_COPY(&lasting, char, name, length + 1);
}

const char *name_register(const machine_record *record, unsigned number)
{
    const char *name = usable_name(reg_names[number], record, number);
#ifdef ADDITIONAL_REGISTER_NAMES
    static const struct {
        const char *name;
        int number;
    } aliases[] = ADDITIONAL_REGISTER_NAMES;
    for (const auto &alias : aliases)
        if (!name && alias.number == static_cast<int>(number))
            name = usable_name(alias.name, record, number);
#endif
    if (!name)
        name = usable_name(mir_format(importer.scratch, "r%u", number), record, number);
    return name ? name : mir_format(&lasting, "hard_%u", number);
}

void describe_register(unsigned number, machine_record *record)
{
    mir_register &described = record->registers[number];
    described.name = name_register(record, number);
    described.flags = target_register_flags(number);
    measure_register(number, record);
    if (uint16_t size = target_register_size(number)) {
        described.size = size;
        record->widest[number] = int_mode_for_size(size * BITS_PER_UNIT, 0).else_void();
    }
    if (fixed_regs[number])
        described.flags |= MIR_REGISTER_FIXED;
    if (global_regs[number])
        described.flags |= MIR_REGISTER_GLOBAL;
    if (is_soft(number))
        described.flags |= MIR_REGISTER_SOFT;
    if (number == targetm.flags_regnum)
        described.flags |= MIR_REGISTER_FLAGS;
}

mir_extension load_extension(unsigned size)
{
    scalar_int_mode mode;
    if (!int_mode_for_size(size * BITS_PER_UNIT, 0).exists(&mode))
        return MIR_EXTEND_NONE;
    rtx_code code = load_extend_op(mode);
    if (code == UNKNOWN)
        return MIR_EXTEND_NONE;
    return code == SIGN_EXTEND ? MIR_EXTEND_SIGN : MIR_EXTEND_ZERO;
}

void describe_counts_at_zero(mir_machine &machine)
{
    for (unsigned i = 0; i < ARRAY_SIZE(machine.clz_at_zero); i++) {
        scalar_int_mode mode;
        if (!int_mode_for_size(BITS_PER_UNIT << i, 0).exists(&mode))
            continue;
        HOST_WIDE_INT value = 0;
        if (CLZ_DEFINED_VALUE_AT_ZERO(mode, value))
            machine.clz_at_zero[i] = {true, static_cast<int16_t>(value)};
        if (CTZ_DEFINED_VALUE_AT_ZERO(mode, value))
            machine.ctz_at_zero[i] = {true, static_cast<int16_t>(value)};
    }
}

void describe_machine(machine_record *record)
{
    for (unsigned number = 0; number < FIRST_PSEUDO_REGISTER; number++)
        describe_register(number, record);
    mir_machine &machine = record->machine;
    machine.registers = record->registers;
    machine.register_count = FIRST_PSEUDO_REGISTER;
    machine.stack_pointer = STACK_POINTER_REGNUM;
    machine.frame_pointer = HARD_FRAME_POINTER_REGNUM;
    machine.pic_register = record->key.pic_register;
    machine.word_size = UNITS_PER_WORD;
    machine.pointer_size = GET_MODE_SIZE(Pmode);
    machine.big_endian = BYTES_BIG_ENDIAN;
    machine.registers_big_endian = REG_WORDS_BIG_ENDIAN;
    machine.bits_big_endian = BITS_BIG_ENDIAN;
    machine.stack_grows_up = !STACK_GROWS_DOWNWARD;
    machine.shift_count_truncated = SHIFT_COUNT_TRUNCATED;
    machine.true_value = STORE_FLAG_VALUE < 0 ? -1 : 1;
    machine.vector_length = VECTOR_LENGTH;
    machine.spreads_vectors = target_spreads_vectors();
    machine.word_operations = WORD_REGISTER_OPERATIONS;
    for (unsigned i = 0; i < ARRAY_SIZE(machine.load_extension); i++)
        machine.load_extension[i] = load_extension(1U << i);
    describe_counts_at_zero(machine);
}

void read_key(machine_key *key)
{
    memset(static_cast<void *>(key), 0, sizeof *key);
    key->tables = this_target_hard_regs;
    key->fixed = fixed_reg_set;
    key->accessible = accessible_reg_set;
    for (unsigned number = 0; number < FIRST_PSEUDO_REGISTER; number++)
        if (global_regs[number])
            SET_HARD_REG_BIT(key->global, number);
    unsigned pic_register = PIC_OFFSET_TABLE_REGNUM;
    key->pic_register = pic_register < FIRST_PSEUDO_REGISTER ? pic_register : MIR_NONE;
    if (tree options = DECL_FUNCTION_SPECIFIC_TARGET(current_function_decl))
        key->options = cl_target_option_hash(TREE_TARGET_OPTION(options));
}

uint16_t preserved_bytes(const function_abi &abi, unsigned number)
{
    if (abi.clobbers_full_reg_p(number))
        return 0;
    if (!abi.clobbers_at_least_part_of_reg_p(number))
        return importer.machine->registers[number].size;
    unsigned bytes = 0;
    for (int i = 0; i < NUM_MACHINE_MODES; i++) {
        machine_mode mode = static_cast<machine_mode>(i);
        if (share_of(number, mode) > bytes && hard_regno_nregs(number, mode) == 1 &&
            targetm.hard_regno_mode_ok(number, mode) && !abi.clobbers_reg_p(mode, number))
            bytes = share_of(number, mode);
    }
    return bytes;
}

} // namespace

void select_machine()
{
    if (BITS_PER_UNIT != 8)
        give_up(MIR_REASON_UNSUPPORTED_RTL);
    lasting.escape = importer.scratch->escape;
    machine_key key;
    read_key(&key);
    machine_record *record = records;
    while (record && memcmp(static_cast<void *>(&record->key), &key, sizeof key) != 0)
        record = record->next;
    if (!record) {
        record = MIR_NEW(&lasting, machine_record, 1);
        memcpy(static_cast<void *>(&record->key), &key, sizeof key);
        describe_machine(record);
        record->next = records;
        records = record;
    }
    importer.record = record;
    importer.machine = &record->machine;
}

const mir_mode *import_mode(machine_mode mode)
{
    if (mode == VOIDmode)
        return &mir_void_mode;
    if (mode >= NUM_MACHINE_MODES)
        give_up(MIR_REASON_DAMAGED_INSN);
    mir_mode *described = &importer.record->modes[mode];
    if (!described->name)
        describe_mode(mode, described);
    return described;
}

const mir_convention *import_convention(const function_abi &abi)
{
    HARD_REG_SET clobbered = abi.full_reg_clobbers();
    HARD_REG_SET touched = abi.full_and_partial_reg_clobbers();
    uint64_t hash = mir_hash_text(reinterpret_cast<const char *>(&touched), sizeof touched);
    void *first = mir_map_get(&importer.record->conventions, hash).pointer;
    for (auto *known = static_cast<convention_record *>(first); known; known = known->next)
        if (known->abi == abi.id() && known->clobbered == clobbered && known->touched == touched)
            return &known->convention;

    convention_record *made = MIR_NEW(&lasting, convention_record, 1);
    made->next = static_cast<convention_record *>(first);
    made->abi = abi.id();
    made->clobbered = clobbered;
    made->touched = touched;
    made->convention.preserved = made->preserved;
    for (unsigned number = 0; number < FIRST_PSEUDO_REGISTER; number++)
        made->preserved[number] = preserved_bytes(abi, number);
    mir_map_at(&lasting, &importer.record->conventions, hash)->pointer = made;
    return &made->convention;
}

const machine_mode *serving_cc_modes(const mir_mode *mode)
{
    auto wanted = static_cast<machine_mode>(mode - importer.record->modes);
    const machine_mode *&known = importer.record->serving[wanted];
    if (known)
        return known;
    MIR_LIST(machine_mode) found = {};
    machine_mode other;
    FOR_EACH_MODE_IN_CLASS(other, MODE_CC)
    if (other != wanted && target_relates_mode(other) &&
        targetm.cc_modes_compatible(other, wanted) == other)
        *MIR_PUSH(&lasting, &found) = other;
    *MIR_PUSH(&lasting, &found) = VOIDmode;
    known = found.items;
    return known;
}

const mir_expr *import_hard_register(unsigned number)
{
    return mir_reg(importer.pool, import_mode(importer.record->widest[number]), number, 1);
}
