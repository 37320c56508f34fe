/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Translates an rtx that the survey has let through into an expression. */
#include "plugin/import/state.h"

namespace
{

/* The codes that the IR spells as RTL does, and gives the same arguments. */
mir_code plain_code(rtx_code code)
{
    static uint8_t known[NUM_RTX_CODE]; /* The mir_code plus one. */
    if (!known[code]) {
        const char *name = GET_RTX_NAME(code);
        const char *format = GET_RTX_FORMAT(code);
        mir_code same = mir_code_named(name, strlen(name));
        bool fits = same != MIR_CODE_COUNT && strspn(format, "e") == strlen(format) &&
                    mir_code_arity(same) == GET_RTX_LENGTH(code) && GET_RTX_LENGTH(code) <= 3;
        known[code] = (fits ? same : MIR_OPAQUE) + 1;
    }
    return static_cast<mir_code>(known[code] - 1);
}

const char *intern(const char *text)
{
    if (!text)
        give_up(MIR_REASON_DAMAGED_INSN);
    return mir_intern(importer.pool, text, strlen(text));
}

mir_expr draft_of(mir_code code, const_rtx x)
{
    mir_expr draft = {};
    draft.code = code;
    draft.mode = import_mode(GET_MODE(x));
    return draft;
}

void append_all(expr_list &list, const_rtvec vector)
{
    for (int i = 0; i < GET_NUM_ELEM(vector); i++)
        append(list, import_expr(vector->elem[i]));
}

const mir_expr *finish(mir_expr draft, const expr_list &args)
{
    if (args.count > MIR_MAX_ARGUMENTS)
        give_up(MIR_REASON_RTL_TOO_LARGE);
    draft.args = args.items;
    draft.count = args.count;
    return mir_intern_expr(importer.pool, &draft);
}

const mir_expr *import_register(const_rtx x)
{
    unsigned number = REGNO(x);
    const mir_mode *mode = import_mode(GET_MODE(x));
    auto &cache = importer.recent.registers;
    const mir_expr *&cached = cache[(number + mode->size * 8) % ARRAY_SIZE(cache)];
    if (cached && cached->number == number && cached->mode == mode)
        return cached;
    unsigned span = 0;
    if (HARD_REGISTER_NUM_P(number))
        span = MAX(hard_regno_nregs(number, GET_MODE(x)), 1);
    if (span ? number + span > FIRST_PSEUDO_REGISTER
             : number >= static_cast<unsigned>(max_reg_num()))
        give_up(MIR_REASON_DAMAGED_INSN);
    cached = mir_reg(importer.pool, mode, number, span);
    if (span && !reload_completed)
        mir_map_at(&importer.pool->arena, &importer.named, cached->hash)->number = 1;
    return cached;
}

bool is_valid_subreg(const_rtx subreg)
{
    const_rtx inner = SUBREG_REG(subreg);
    if (GET_CODE(inner) == SUBREG || !import_mode(GET_MODE(subreg))->size ||
        !import_mode(GET_MODE(inner))->size)
        return false;
    return !REG_P(inner) ||
           validate_subreg(GET_MODE(subreg), GET_MODE(inner), inner, SUBREG_BYTE(subreg));
}

const mir_expr *import_subreg(rtx x)
{
    mir_expr draft = draft_of(MIR_SUBREG, x);
    const mir_expr *inner = import_expr(SUBREG_REG(x));
    int64_t byte = evaluate(SUBREG_BYTE(x));
    int64_t outer_size = draft.mode->size;
    int64_t inner_size = inner->mode->size;
    importer.met_paradoxical |= outer_size > inner_size;
    if (outer_size == 0 || outer_size > inner_size)
        draft.number = 0;
    else if (byte % outer_size == 0 && byte + outer_size <= inner_size)
        draft.number = evaluate(subreg_size_lsb(outer_size, inner_size, byte)) / BITS_PER_UNIT;
    else
        draft.number = byte;
    draft.span = evaluate(poly_uint64(REGMODE_NATURAL_SIZE(GET_MODE(SUBREG_REG(x)))));
    draft.args = &inner;
    draft.count = 1;
    const mir_expr *subreg = mir_intern_expr(importer.pool, &draft);
    if (!is_valid_subreg(x))
        importer.bad_subreg = subreg;
    return subreg;
}

const mir_expr *make_memory(machine_mode mode, const mir_expr *address, const mir_access *access)
{
    mir_expr draft = {};
    draft.code = MIR_MEM;
    draft.mode = import_mode(mode);
    draft.access = access;
    draft.args = &address;
    draft.count = 1;
    return mir_intern_expr(importer.pool, &draft);
}

const mir_expr *import_memory(rtx x)
{
    /* GCC looks up default attributes by the mode, so that is checked first. */
    import_mode(GET_MODE(x));
    return make_memory(GET_MODE(x), import_expr(XEXP(x, 0)), import_access(x));
}

void append_float_bits(expr_list &words, const_rtx x)
{
    if (!SCALAR_FLOAT_MODE_P(GET_MODE(x)))
        give_up(MIR_REASON_DAMAGED_INSN);
    scalar_float_mode mode = as_a<scalar_float_mode>(GET_MODE(x));
    long pieces[MAX_BITSIZE_MODE_ANY_MODE / 32 + 1] = {};
    real_to_target(pieces, CONST_DOUBLE_REAL_VALUE(x), mode);
    unsigned count = CEIL(GET_MODE_BITSIZE(mode), 32U);
    if (FLOAT_WORDS_BIG_ENDIAN)
        for (unsigned i = 0; i < count / 2; i++)
            std::swap(pieces[i], pieces[count - 1 - i]);
    for (unsigned i = 0; i < count; i += 2) {
        uint64_t low = static_cast<uint32_t>(pieces[i]);
        uint64_t high = static_cast<uint32_t>(pieces[i + 1]);
        append(words, import_integer(static_cast<int64_t>(high << 32 | low)));
    }
}

const mir_expr *import_bits(const_rtx x)
{
    mir_expr draft = draft_of(MIR_BITS, x);
    expr_list words = {};
    if (CONST_WIDE_INT_P(x)) {
        for (int i = 0; i < CONST_WIDE_INT_NUNITS(x); i++)
            append(words, import_integer(CONST_WIDE_INT_ELT(x, i)));
    } else if (CONST_FIXED_P(x)) {
        append(words, import_integer(static_cast<int64_t>(CONST_FIXED_VALUE_LOW(x))));
        append(words, import_integer(CONST_FIXED_VALUE_HIGH(x)));
    } else if (GET_MODE(x) == VOIDmode) {
        append(words, import_integer(x->u.hwint[0]));
        append(words, import_integer(x->u.hwint[1]));
    } else {
        append_float_bits(words, x);
    }
    return finish(draft, words);
}

/* GCC cannot extend a series whose step is scalable, so the evaluated elements are extended. */
const mir_expr *next_in_series(const_rtx x, const expr_list &elements)
{
    unsigned patterns = CONST_VECTOR_NPATTERNS(x);
    const mir_expr *last = elements.items[elements.count - patterns];
    if (!CONST_VECTOR_STEPPED_P(x))
        return last;
    uint64_t next = 2 * static_cast<uint64_t>(last->number) -
                    elements.items[elements.count - 2 * patterns]->number;
    return import_integer(
        sext_hwi(static_cast<int64_t>(next),
                 MIN(GET_MODE_UNIT_BITSIZE(GET_MODE(x)), HOST_BITS_PER_WIDE_INT)));
}

/* A vector of scalable length holds only the start of its elements. */
const mir_expr *import_vector(const_rtx x)
{
    mir_expr draft = draft_of(MIR_VECTOR, x);
    expr_list elements = {};
    append_all(elements, XVEC(x, 0));
    if (!VECTOR_MODE_P(GET_MODE(x)) || !CONST_VECTOR_NPATTERNS(x) ||
        elements.count < CONST_VECTOR_NPATTERNS(x) * CONST_VECTOR_NELTS_PER_PATTERN(x))
        give_up(MIR_REASON_DAMAGED_INSN);
    unsigned count = evaluate(GET_MODE_NUNITS(GET_MODE(x)));
    while (elements.count < count)
        append(elements, next_in_series(x, elements));
    elements.count = count;
    return finish(draft, elements);
}

const mir_expr *import_poly_int(const_rtx x)
{
    int64_t sum = CONST_POLY_INT_COEFFS(x)[0].to_shwi();
    for (unsigned i = 1; i < NUM_POLY_INT_COEFFS; i++)
        sum += CONST_POLY_INT_COEFFS(x)[i].to_shwi() * VECTOR_LENGTH;
    return import_integer(sum);
}

const mir_expr *import_label(const_rtx label)
{
    mir_expr draft = {};
    draft.code = MIR_LABEL;
    draft.mode = &mir_void_mode; /* Passes add and drop a label_ref's mode freely. */
    draft.number = INSN_UID(label);
    return mir_intern_expr(importer.pool, &draft);
}

const mir_expr *import_label_ref(const_rtx x)
{
    const_rtx label = XEXP(x, 0);
    if (!LABEL_REF_NONLOCAL_P(x))
        return import_label(label);
    /* A UID means nothing outside its own function. */
    return import_symbol(mir_format(importer.scratch, "*.L%d", CODE_LABEL_NUMBER(label)),
                         GET_MODE(x));
}

const char *unspec_name(const_rtx x)
{
    int number = XINT(x, 1);
#ifdef NUM_UNSPECV_VALUES
    if (GET_CODE(x) == UNSPEC_VOLATILE && number >= 0 && number < NUM_UNSPECV_VALUES)
        return unspecv_strings[number];
#endif
#ifdef NUM_UNSPEC_VALUES
    if (number >= 0 && number < NUM_UNSPEC_VALUES)
        return unspec_strings[number];
    /* MIPS numbers the kinds of relocation from its last named unspec on. */
    if (number >= NUM_UNSPEC_VALUES && strstr(unspec_strings[NUM_UNSPEC_VALUES - 1], "_FIRST"))
        return mir_format(importer.scratch, "%s_%d", unspec_strings[NUM_UNSPEC_VALUES - 1],
                          number - NUM_UNSPEC_VALUES + 1);
#endif
    return mir_format(importer.scratch, "UNSPEC_%u", static_cast<unsigned>(number));
}

const mir_expr *import_unspec(const_rtx x)
{
    mir_expr draft = draft_of(GET_CODE(x) == UNSPEC ? MIR_UNSPEC : MIR_UNSPEC_VOLATILE, x);
    draft.name = intern(unspec_name(x));
    expr_list args = {};
    append_all(args, XVEC(x, 0));
    return finish(draft, args);
}

const mir_expr *import_asm(const_rtx x)
{
    bool is_basic = GET_CODE(x) == ASM_INPUT;
    mir_expr draft = draft_of(is_basic || MEM_VOLATILE_P(x) ? MIR_ASM_VOLATILE : MIR_ASM, x);
    draft.name = intern(XSTR(x, 0));
    expr_list args = {};
    if (!is_basic) {
        draft.number = ASM_OPERANDS_OUTPUT_IDX(x);
        /* An empty constraint takes any expression at all, which no asm could print, and the
           allocator does not keep up what is in it. */
        for (int i = 0; i < ASM_OPERANDS_INPUT_LENGTH(x); i++)
            append(args, ASM_OPERANDS_INPUT_CONSTRAINT(x, i)[0]
                             ? import_expr(ASM_OPERANDS_INPUT(x, i))
                             : import_integer(0));
        append_all(args, ASM_OPERANDS_LABEL_VEC(x));
    }
    return finish(draft, args);
}

/* A value returned in several registers pairs each with its offset, which is dropped. */
const mir_expr *import_parallel(const_rtx x)
{
    expr_list args = {};
    for (int i = 0; i < XVECLEN(x, 0); i++) {
        rtx element = XVECEXP(x, 0, i);
        append(args, import_expr(GET_CODE(element) == EXPR_LIST ? XEXP(element, 0) : element));
    }
    return finish(draft_of(MIR_PARALLEL, x), args);
}

const mir_expr *import_opaque(const_rtx x)
{
    mir_expr draft = draft_of(MIR_OPAQUE, x);
    draft.name = intern(GET_RTX_NAME(GET_CODE(x)));
    expr_list args = {};
    const char *format = GET_RTX_FORMAT(GET_CODE(x));
    for (int i = 0; format[i]; i++) {
        if (format[i] == 'e')
            append(args, import_expr(XEXP(x, i)));
        else if (format[i] == 'E')
            append_all(args, XVEC(x, i));
        else if (format[i] == 's')
            append(args, import_symbol(XSTR(x, i)));
        else
            give_up(MIR_REASON_DAMAGED_INSN);
    }
    return finish(draft, args);
}

const mir_expr *import_operation(const_rtx x)
{
    mir_code code = plain_code(GET_CODE(x));
    if (code == MIR_OPAQUE)
        return import_opaque(x);
    mir_expr draft = draft_of(code, x);
    const mir_expr *args[3];
    draft.args = args;
    draft.count = GET_RTX_LENGTH(GET_CODE(x));
    for (int i = 0; i < draft.count; i++)
        args[i] = import_expr(XEXP(x, i));
    return mir_intern_expr(importer.pool, &draft);
}

const mir_expr *translate(rtx x)
{
    switch (GET_CODE(x)) {
    case MEM:
        return import_memory(x);
    case SUBREG:
        return import_subreg(x);
    case SYMBOL_REF: {
        const mir_expr *symbol = import_symbol(XSTR(x, 0), GET_MODE(x));
        import_symbol_facts(x, symbol->name);
        import_pool_entry(x, symbol);
        return symbol;
    }
    case LABEL_REF:
        return import_label_ref(x);
    case CODE_LABEL:
    case NOTE: /* The operand of a label_ref. */
        return import_label(x);
    case CONST:
        return import_expr(XEXP(x, 0));
    case CONST_WIDE_INT:
    case CONST_DOUBLE:
    case CONST_FIXED:
        return import_bits(x);
    case CONST_POLY_INT:
        return import_poly_int(x);
    case CONST_VECTOR:
        return import_vector(x);
    case UNSPEC:
    case UNSPEC_VOLATILE:
        return import_unspec(x);
    case ASM_INPUT:
    case ASM_OPERANDS:
        return import_asm(x);
    case PARALLEL:
        return import_parallel(x);
    case SIMPLE_RETURN:
    case EH_RETURN:
        return import_operation(ret_rtx);
    default:
        return import_operation(x);
    }
}

} // namespace

bool holds_invalid_subreg(rtx x)
{
    bool found = SUBREG_P(x) && !is_valid_subreg(x);
    for_each_operand(x, [&](rtx operand) { found = found || holds_invalid_subreg(operand); });
    return found;
}

const mir_expr *make_expr(mir_code code, machine_mode mode, const expr_list &args)
{
    mir_expr draft = {};
    draft.code = code;
    draft.mode = import_mode(mode);
    return finish(draft, args);
}

const mir_expr *import_integer(int64_t value)
{
    auto &cache = importer.recent.integers;
    auto bits = static_cast<uint64_t>(value);
    const mir_expr *&cached = cache[(bits ^ bits >> 6) % ARRAY_SIZE(cache)];
    if (!cached || cached->number != value)
        cached = mir_const(importer.pool, value);
    return cached;
}

const mir_expr *import_symbol(const char *name, machine_mode mode)
{
    mir_expr draft = {};
    draft.code = MIR_SYMBOL;
    draft.mode = import_mode(mode);
    draft.name = intern(name);
    return mir_intern_expr(importer.pool, &draft);
}

const mir_expr *displaced(const mir_expr *base, int64_t offset)
{
    if (!base || !offset)
        return base;
    return mir_binary(importer.pool, MIR_PLUS, import_mode(Pmode), base, import_integer(offset));
}

const mir_expr *plain_memory(machine_mode mode, const mir_expr *address)
{
    const mir_access plain = {};
    return make_memory(mode, address, mir_intern_access(importer.pool, &plain));
}

const mir_expr *import_expr(rtx x)
{
    if (CONST_INT_P(x))
        return import_integer(INTVAL(x));
    if (const mir_expr *resolved = importer.has_virtuals ? import_virtual(x) : nullptr)
        return resolved;
    if (REG_P(x))
        return import_register(x);
    auto &cache = importer.recent.operations;
    auto &entry = cache[reinterpret_cast<uintptr_t>(x) / sizeof(rtx) % ARRAY_SIZE(cache)];
    if (entry.rtl == x && entry.survey == importer.survey)
        return entry.expr;
    const mir_expr *expr = translate(x);
    if (!importer.met_virtual)
        entry = {x, expr, importer.survey};
    return expr;
}
