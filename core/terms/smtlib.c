/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Orders the terms of a query, and prints its variables and its memory. */
#include "core/terms/smtlib.h"

#include "core/terms/build.h"
#include "core/terms/ieee.h"
#include "core/terms/smtlib_writer.h"

/* A longer block, or one of unknown size, is an unknown function of the whole state of memory. */
enum { LONGEST_BLOCK = 256, MAX_PARTS = LONGEST_BLOCK / 8 };

/* A term, as a value or as a state of memory. */
typedef struct use {
    const mir_term *term;
    bool as_memory;
} use;

typedef struct printer {
    mir_smt_writer out;
    mir_map shapes;  /* By use: a hash that ignores the names of variables and functions. */
    mir_map printed; /* By use: its mir_smt_value. */
    MIR_LIST(const mir_term *) inputs;
    MIR_LIST(const char *) input_names;
} printer;

static uint64_t key_of(use item)
{
    return 2 * (uint64_t)item.term->id + item.as_memory;
}

static bool is_short_block(const mir_term *term)
{
    return term->op == MIR_TERM_LOAD_BLOCK && term->number && term->number <= LONGEST_BLOCK;
}

/* What the definition of `item` refers to. For a short block that is its words. */
static unsigned parts_of(mir_terms *terms, use item, use *parts)
{
    const mir_term *term = item.term;
    unsigned count = 0;
    if (is_short_block(term) && !item.as_memory) {
        for (unsigned done = 0; done < term->number; done += 8) {
            unsigned size = term->number - done < 8 ? (unsigned)term->number - done : 8;
            const mir_term *address = mir_offset(terms, term->args[1], done);
            parts[count++] = (use){mir_load(terms, term->args[0], address, 8 * size), false};
        }
        return count;
    }
    if (item.as_memory && !mir_is_store(term) && term->op != MIR_TERM_SELECT)
        return 0;
    for (; count < term->count; count++) {
        bool as_memory = term->op == MIR_TERM_SELECT
                             ? item.as_memory && count > 0
                             : count == 0 && (item.as_memory || term->op == MIR_TERM_LOAD);
        parts[count] = (use){term->args[count], as_memory};
    }
    return count;
}

/* Memory. */

static const char *define_reader(mir_smt_writer *out, const char *body)
{
    const char *name = mir_smt_new_name(out, 'm');
    mir_smt_line(out,
                 MIR_SMT(out, "(define-fun %s ((a (_ BitVec 64))) (_ BitVec 8) %s)", name, body));
    return name;
}

static const char *byte_at(mir_smt_writer *out, const char *reader, const char *address)
{
    return reader ? MIR_SMT(out, "(%s %s)", reader, address) : "#x00";
}

/* The byte of a stored value, or of its undefined bits, that lies at `offset`. */
static const char *stored_byte(mir_smt_writer *out, const char *bits, unsigned width,
                               const char *offset)
{
    unsigned size = (width + 7) / 8;
    if (out->terms->big_endian)
        offset = MIR_SMT(out, "(bvsub %s %s)", mir_smt_number(out, 64, size - 1), offset);
    return MIR_SMT(out, "((_ extract 7 0) (bvlshr %s (bvshl %s (_ bv3 64))))",
                   mir_smt_resize(out, bits, width, 64), offset);
}

/* Gives the bytes that a store writes at the address `a`, and a formula for whether it does. */
static mir_smt_value written_byte(mir_smt_writer *out, const mir_term *store,
                                  const mir_smt_value *args, const char **is_written)
{
    unsigned width = args[1].width;
    const char *offset = mir_smt_resize(
        out, MIR_SMT(out, "(bvsub %s %s)", mir_smt_resize(out, "a", 64, width), args[1].value),
        width, 64);
    *is_written =
        MIR_SMT(out, "(bvult %s %s)", offset, mir_smt_number(out, 64, mir_bytes_accessed(store)));
    mir_smt_value value = args[2];
    mir_smt_value byte = {NULL, "#x00", 8};
    if (store->op == MIR_TERM_STORE) {
        byte.value = stored_byte(out, value.value, value.width, offset);
        if (value.undefined)
            byte.undefined = stored_byte(out, value.undefined, value.width, offset);
        return byte;
    }
    byte.value =
        mir_smt_unknown(out, value.width, 8, (mir_smt_value[]){value, {offset, NULL, 64}}, 2);
    if (value.undefined)
        byte.undefined =
            mir_smt_mask(out, mir_smt_is_nonzero(out, value.undefined, value.width), 8);
    return byte;
}

static mir_smt_value print_memory(mir_smt_writer *out, const mir_term *term,
                                  const mir_smt_value *args)
{
    bool chooses = term->op == MIR_TERM_SELECT;
    if (!chooses && !mir_is_store(term)) {
        const char *array = mir_smt_new_name(out, 'a');
        mir_smt_line(out,
                     MIR_SMT(out, "(declare-const %s (Array (_ BitVec 64) (_ BitVec 8)))", array));
        const char *reader = define_reader(out, MIR_SMT(out, "(select %s a)", array));
        return (mir_smt_value){
            reader, term->op == MIR_TERM_UNDEFINED ? define_reader(out, "#xff") : NULL, 8};
    }
    const char *condition = MIR_SMT(out, "(= %s #b1)", args[0].value);
    mir_smt_value first = chooses ? (mir_smt_value){byte_at(out, args[1].value, "a"),
                                                    byte_at(out, args[1].undefined, "a"), 8}
                                  : written_byte(out, term, args, &condition);
    mir_smt_value second = args[chooses ? 2 : 0];
    mir_smt_value result = {NULL, NULL, 8};
    result.value = define_reader(out, MIR_SMT(out, "(ite %s %s %s)", condition, first.value,
                                              byte_at(out, second.value, "a")));
    if (second.undefined || args[chooses ? 1 : 2].undefined)
        result.undefined =
            define_reader(out, MIR_SMT(out, "(ite %s %s %s)", condition, first.undefined,
                                       byte_at(out, second.undefined, "a")));
    return result;
}

static const char *read_bytes(mir_smt_writer *out, const char *reader, mir_smt_value address,
                              unsigned width)
{
    unsigned size = (width + 7) / 8;
    const char *bytes = NULL;
    for (unsigned i = 0; i < size; i++) {
        const char *offset =
            mir_smt_number(out, address.width, out->terms->big_endian ? size - 1 - i : i);
        const char *sum = MIR_SMT(out, "(bvadd %s %s)", address.value, offset);
        const char *byte = byte_at(out, reader, mir_smt_resize(out, sum, address.width, 64));
        bytes = bytes ? MIR_SMT(out, "(concat %s %s)", byte, bytes) : byte;
    }
    return mir_smt_resize(out, bytes, 8 * size, width);
}

static mir_smt_value print_load(mir_smt_writer *out, unsigned width, mir_smt_value memory,
                                mir_smt_value address)
{
    mir_smt_value result = {read_bytes(out, memory.value, address, width), NULL, width};
    if (memory.undefined)
        result.undefined = read_bytes(out, memory.undefined, address, width);
    if (address.undefined) {
        const char *any = mir_smt_is_nonzero(out, address.undefined, address.width);
        result.undefined = MIR_SMT(out, "(bvor %s %s)", mir_smt_undefined(out, result),
                                   mir_smt_mask(out, any, width));
    }
    return result;
}

static mir_smt_value print_block(mir_smt_writer *out, const mir_term *term,
                                 const mir_smt_value *words, unsigned count)
{
    mir_smt_value result = {
        mir_smt_unknown(out, mir_function_name(term), term->width, words, count), NULL,
        term->width};
    const char *any = "";
    for (unsigned i = 0; i < count; i++)
        if (words[i].undefined)
            any = MIR_SMT(out, "%s %s", any,
                          mir_smt_is_nonzero(out, words[i].undefined, words[i].width));
    if (*any)
        result.undefined = mir_smt_mask(out, MIR_SMT(out, "(or false%s)", any), term->width);
    return result;
}

/* Values. */

static mir_smt_value print_leaf(mir_smt_writer *out, const mir_term *term)
{
    unsigned width = term->width;
    if (mir_is_constant(term))
        return (mir_smt_value){mir_smt_number(out, width, term->number), NULL, width};
    mir_smt_value result = {mir_smt_declare(out, width), NULL, width};
    if (term->may_be_undefined)
        result.undefined = term->op == MIR_TERM_UNDEFINED ? mir_smt_number(out, width, UINT64_MAX)
                                                          : mir_smt_declare(out, width);
    if (term->aligned_bits)
        mir_smt_line(out, MIR_SMT(out, "(assert (= (bvand %s %s) %s))", result.value,
                                  mir_smt_number(out, width, mir_mask(term->aligned_bits)),
                                  mir_smt_number(out, width, 0)));
    uint64_t margin = mir_null_margin(width);
    if (term->placed)
        mir_smt_line(out, MIR_SMT(out, "(assert (bvugt (bvadd %s %s) %s))", result.value,
                                  mir_smt_number(out, width, margin),
                                  mir_smt_number(out, width, 2 * margin)));
    return result;
}

static mir_smt_value print_value(mir_smt_writer *out, const mir_term *term,
                                 const mir_smt_value *args, unsigned count)
{
    if (term->op <= MIR_TERM_VARIABLE)
        return print_leaf(out, term);
    mir_smt_value result;
    if (term->op == MIR_TERM_LOAD)
        result = print_load(out, term->width, args[0], args[1]);
    else if (is_short_block(term))
        result = print_block(out, term, args, count);
    else if (term->op > MIR_TERM_PAIR && term->op < MIR_TERM_EITHER)
        result = mir_smt_float_operation(out, term, args);
    else
        result = mir_smt_operation(out, term, args);
    result.value = mir_smt_define(out, result.width, result.value);
    if (result.undefined)
        result.undefined = mir_smt_define(out, result.width, result.undefined);
    return result;
}

static void print_use(printer *query, use item, const use *parts, unsigned count)
{
    mir_smt_writer *out = &query->out;
    mir_arena *arena = out->terms->arena;
    mir_smt_value args[MAX_PARTS] = {{0}};
    for (unsigned i = 0; i < count; i++)
        args[i] = *(const mir_smt_value *)mir_map_get(&query->printed, key_of(parts[i])).constant;
    const mir_term *term = item.term;
    mir_smt_value result =
        item.as_memory ? print_memory(out, term, args) : print_value(out, term, args, count);
    mir_map_at(arena, &query->printed, key_of(item))->constant =
        MIR_COPY(arena, mir_smt_value, &result, 1);
    if (!item.as_memory && (term->op == MIR_TERM_LOAD || mir_is_free(term))) {
        *MIR_PUSH(arena, &query->inputs) = term;
        *MIR_PUSH(arena, &query->input_names) = result.value;
    }
}

/* The order of the terms. */

static uint64_t shape_of(const printer *query, use item)
{
    return mir_map_get(&query->shapes, key_of(item)).number;
}

static void find_shape(printer *query, use item, const use *parts, unsigned count)
{
    const mir_term *term = item.term;
    bool is_named = term->op == MIR_TERM_VARIABLE || term->op == MIR_TERM_OPAQUE;
    uint64_t shape =
        mir_mix(is_named ? term->aligned_bits : term->number, term->op << 8 | term->width);
    for (unsigned i = 0; i < count; i++)
        shape = mir_mix(shape, shape_of(query, parts[i]));
    mir_map_at(query->out.terms->arena, &query->shapes, key_of(item))->number = shape | 1;
}

/* Visits what `root` depends on and `done` lacks, each after its parts. Operands that commute are
   in the order of their shapes, and not in that of their making. */
static void visit_all(printer *query, const mir_term *root, const mir_map *done,
                      void (*visit)(printer *query, use item, const use *parts, unsigned count))
{
    mir_terms *terms = query->out.terms;
    MIR_LIST(use) pending = {0};
    *MIR_PUSH(terms->arena, &pending) = (use){root, false};
    while (pending.count) {
        unsigned height = pending.count;
        use item = pending.items[height - 1];
        use parts[MAX_PARTS];
        unsigned count = parts_of(terms, item, parts);
        if (count == 2 && mir_commutes(item.term) &&
            shape_of(query, parts[1]) < shape_of(query, parts[0])) {
            parts[0].term = item.term->args[1];
            parts[1].term = item.term->args[0];
        }
        for (unsigned i = count; i-- > 0;)
            if (!mir_map_get(done, key_of(parts[i])).number)
                *MIR_PUSH(terms->arena, &pending) = parts[i];
        if (pending.count > height)
            continue;
        if (!mir_map_get(done, key_of(item)).number)
            visit(query, item, parts, count);
        pending.count--;
    }
}

static const char *take_text(mir_smt_writer *out)
{
    *MIR_PUSH(out->terms->arena, &out->text) = '\0';
    const char *text = MIR_COPY(out->terms->arena, char, out->text.items, out->text.count);
    out->text.count = 0;
    return text;
}

mir_smtlib mir_print_smtlib(mir_terms *terms, const mir_term *const *conditions, unsigned count)
{
    printer query = {.out.terms = terms};
    mir_smt_writer *out = &query.out;
    mir_smt_line(out, "(set-logic ALL)");
    for (unsigned i = 0; i < count; i++) {
        visit_all(&query, conditions[i], &query.shapes, find_shape);
        visit_all(&query, conditions[i], &query.printed, print_use);
        const mir_smt_value *condition =
            mir_map_at(terms->arena, &query.printed, key_of((use){conditions[i], false}))->constant;
        const char *holds = condition->value;
        if (conditions[i]->may_be_undefined)
            holds = MIR_SMT(out, "(bvor %s %s)", holds, mir_smt_undefined(out, *condition));
        mir_smt_line(out, MIR_SMT(out, "(assert (= %s #b1))", holds));
    }
    mir_smt_line(out, "(check-sat)");
    const char *text = take_text(out);
    for (unsigned i = 0; i < query.inputs.count; i++)
        mir_smt_line(out,
                     MIR_SMT(out, "%s%s%s", i ? " " : "(get-value (", query.input_names.items[i],
                             i + 1 < query.inputs.count ? "" : "))"));
    return (mir_smtlib){text, take_text(out), query.inputs.items, query.inputs.count};
}
