/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Z3 checks the terms: each operation's SMT-LIB definition against its evaluation, and each rewrite
   for all inputs. Z3's work is limited by its own count, so the results repeat. */
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/decide/invert.h"
#include "core/decide/invert_float.h"
#include "core/decide/solution.h"
#include "core/terms/float_term.h"
#include "testsuite/lib/unit.h"
#include "testsuite/mirverify.unit/terms/random_term.h"

enum { RESOURCE_LIMIT = 30000000, BATCH = 16 };

/* The queries for one run of Z3. */
static FILE *script;
static char script_name[256];
static unsigned asked;

static void start_script(void)
{
    const char *folder = getenv("TMPDIR");
    snprintf(script_name, sizeof script_name, "%s/mirverify-XXXXXX", folder ? folder : "/tmp");
    int file = mkstemp(script_name);
    script = file < 0 ? NULL : fdopen(file, "w");
    if (!script) {
        perror(script_name);
        exit(1);
    }
    asked = 0;
}

static void ask(const mir_term *const *conditions, unsigned count)
{
    mir_smtlib printed = mir_print_smtlib(&terms, conditions, count);
    fprintf(script, "(reset)\n(set-option :rlimit %d)\n%s", RESOURCE_LIMIT, printed.query);
    asked++;
}

/* What Z3 prints. */
static const char *run_script(void)
{
    static char reply[1 << 16];
    fclose(script);
    FILE *solver = popen(mir_format(terms.arena, "z3 -smt2 -in <'%s' 2>&1", script_name), "r");
    reply[solver ? fread(reply, 1, sizeof reply - 1, solver) : 0] = '\0';
    if (solver)
        pclose(solver);
    unlink(script_name);
    return reply;
}

static void expect_no_solutions(void)
{
    unsigned answered = 0;
    for (const char *line = run_script(); *line; answered++) {
        int length = (int)strcspn(line, "\n");
        if (!CHECK(strncmp(line, "unsat\n", 6) == 0))
            printf("query %u: %.*s\n", answered, length, line);
        line += length + (line[length] != '\0');
    }
    CHECK(asked && answered == asked);
}

/* Conditions, of which none may hold. One query asks about several. */
static const mir_term *suspects;

static void suspect(const mir_term *condition)
{
    suspects = suspects ? plain(MIR_TERM_OR, 1, 0, suspects, condition, NULL) : condition;
}

static void suspect_value(mir_model *model, const mir_term *term)
{
    suspect(mismatch(term, literal_term(mir_value_in(model, term), term->width)));
}

static void ask_about_suspects(void)
{
    if (suspects)
        ask(&suspects, 1);
    suspects = NULL;
}

/* Random bits, some of which may be undefined. */
static const mir_term *random_operand(unsigned width)
{
    mir_bits bits = {random_value(width), random_number(4) ? 0 : random_value(width)};
    return bits.undefined ? literal_term(bits, width) : number(width, bits.value);
}

static const mir_term *random_operation(mir_op op, unsigned width)
{
    const mir_term *a = random_operand(width);
    const mir_term *b = random_operand(width);
    unsigned part = 1 + (unsigned)random_number(width);
    if (op == MIR_TERM_EXTRACT)
        return plain(op, part, random_number(width - part + 1), a, NULL, NULL);
    if (op == MIR_TERM_CONCAT || op == MIR_TERM_SIGN_EXTEND)
        return width == 64 ? a
                           : plain(op, 64, 0, a,
                                   op == MIR_TERM_CONCAT ? random_operand(64 - width) : NULL, NULL);
    if (op == MIR_TERM_SELECT)
        return plain(op, width, 0, random_operand(1), a, b);
    if (op == MIR_TERM_EITHER)
        return plain(op, width, 0, number(1, random_number(2)), a, b);
    if (op == MIR_TERM_FLAGS)
        return plain(MIR_TERM_EXTRACT, MIR_TESTED_FLAGS, 0,
                     plain(op, MIR_FLAGS_WIDTH, 0, a, b, NULL), NULL, NULL);
    if ((op >= MIR_TERM_EQUAL && op <= MIR_TERM_BELOW) || op == MIR_TERM_DIFFERS)
        return plain(op, 1, 0, a, b, NULL);
    if (op >= MIR_TERM_BYTE_SWAP)
        return op == MIR_TERM_BYTE_SWAP && width % 8 ? a : plain(op, width, 0, a, NULL, NULL);
    if (op >= MIR_TERM_SHIFT_LEFT)
        b = random_number(2) ? number(8, random_number(width + 2))
                             : random_operand(1 + (unsigned)random_number(64));
    return plain(op, width, 0, a, b, NULL);
}

static void integer_definitions_agree(void)
{
    static const unsigned widths[] = {1, 2, 7, 8, 24, 32, 33, 64};
    start_script();
    for (mir_op op = MIR_TERM_EXTRACT; op <= MIR_TERM_EITHER; op++) {
        if (op > MIR_TERM_DIFFERS && op != MIR_TERM_FLAGS && op != MIR_TERM_EITHER)
            continue;
        start_terms(false);
        mir_model *model = mir_new_model(&decider, 0);
        for (unsigned i = 0; i < 96; i++)
            suspect_value(model, random_operation(op, widths[i % 8]));
        ask_about_suspects();
    }
    expect_no_solutions();
}

static void memory_definitions_agree(void)
{
    start_script();
    for (unsigned round = 0; round < 24; round++) {
        start_terms(round % 2);
        mir_model *model = mir_new_model(&decider, 0);
        /* The bytes lie on both sides of address 0. */
        const mir_term *base = number(round % 4 < 2 ? 64 : 32, -(uint64_t)round);
        const mir_term *memory = plain(MIR_TERM_STORE_BLOCK, 64, round % 3 ? 40 : 0,
                                       variable(64, 0), base, mir_undefined(&terms, 64));
        for (unsigned step = 0; step < 12; step++) {
            const mir_term *address = mir_offset(&terms, base, (int64_t)random_number(24));
            const mir_term *stored =
                mir_store(&terms, memory, address, random_operand(8U << random_number(4)));
            memory = step % 4 ? stored
                              : plain(MIR_TERM_SELECT, 64, 0, number(1, random_number(2)), stored,
                                      memory);
            address = mir_offset(&terms, base, (int64_t)random_number(24));
            suspect_value(model, mir_load(&terms, memory, address, 8U << random_number(4)));
        }
        ask_about_suspects();
    }
    expect_no_solutions();
}

static const mir_term *random_float(mir_model *model, unsigned format)
{
    mir_float_bits bits =
        (random_number(3) ? mir_ordinary_float : mir_special_float)(model, format);
    const mir_term *low = number(format < 64 ? format : 64, bits.words[0]);
    return format <= 64
               ? low
               : plain(MIR_TERM_PAIR, 64, 0, low, number(format - 64, bits.words[1]), NULL);
}

static const mir_term *plain_float(mir_float_code code, const mir_term *a, const mir_term *b,
                                   const mir_term *c)
{
    unsigned rest = code.to - 64U * code.word;
    return plain(MIR_TERM_FLOAT, rest < 64 ? rest : 64, mir_encode_float(code), a, b, c);
}

static void suspect_float_operation(mir_model *model, mir_float_code code)
{
    const mir_term *a = random_float(model, code.from);
    const mir_term *b =
        code.op <= MIR_IEEE_FUSED_MULTIPLY_ADD ? random_float(model, code.from) : NULL;
    const mir_term *c =
        code.op == MIR_IEEE_FUSED_MULTIPLY_ADD ? random_float(model, code.from) : NULL;
    for (code.word = 0; 64 * code.word < code.to; code.word++) {
        const mir_term *term = plain_float(code, a, b, c);
        mir_operands operands = mir_operands_in(model, term);
        /* A term's value is unknown out of the range of integers, and on some hosts. */
        if (term->sample.undefined || mir_float_result_is_known(term, &operands))
            suspect_value(model, term);
    }
}

static void floating_definitions_agree(void)
{
    static const uint8_t formats[] = {32, 64, 80, 128};
    start_script();
    for (unsigned op = MIR_IEEE_ADD; op <= MIR_IEEE_TIE; op++) {
        start_terms(false);
        mir_model *model = mir_new_model(&decider, op);
        for (unsigned i = 0; i < 64; i++) {
            mir_float_code code = {.op = op, .from = formats[i % 4]};
            code.to = op < MIR_IEEE_CONVERT ? code.from
                                            : formats[op < MIR_IEEE_TO_SIGNED ? i / 4 % 4 : 3];
            if (op != MIR_IEEE_TIE) {
                suspect_float_operation(model, code);
                continue;
            }
            const mir_term *a = random_float(model, code.from);
            const mir_term *b = i % 5 ? random_float(model, code.from) : a;
            code = (mir_float_code){
                .from = code.from, .outcomes = (uint8_t)(i / 4 % 8), .no_nans = i % 3 == 0};
            const mir_term *flags =
                plain(MIR_TERM_FLOAT_FLAGS, MIR_FLAGS_WIDTH, (uint64_t)code.from << 8, a, b, NULL);
            suspect_value(model, plain(MIR_TERM_FLOAT_TEST, 1, mir_encode_float(code), a, b, NULL));
            suspect_value(model, mir_extract(&terms, flags, 0, MIR_TESTED_FLAGS));
        }
        ask_about_suspects();
    }
    expect_no_solutions();
}

static mir_map kinds_seen;
static unsigned sampling;

static uint64_t kind_of(uint64_t hash, const mir_term *term)
{
    return term ? mir_mix(hash, term->op * 2U + term->may_be_undefined) : hash;
}

/* Rewrites are of one kind if they have the same operations at the top, before and after. Z3 gets
   one of each kind, or of one kind in `sampling`. Products wider than a byte are beyond it. */
static void suspect_rewrite(twins step)
{
    const mir_term *const *args = step.plain->args;
    const mir_term *normal = step.normal;
    bool is_swap =
        normal->op == step.plain->op && normal->args[0] == args[1] && normal->args[1] == args[0];
    mir_op op = step.plain->op;
    bool is_nonlinear = op == MIR_TERM_MULTIPLY || op == MIR_TERM_MULTIPLY_HIGH ||
                        op == MIR_TERM_DIVIDE || op == MIR_TERM_DIVIDE_UNSIGNED;
    if (step.plain == normal || is_swap || (is_nonlinear && normal->width > 8))
        return;
    uint64_t operands = kind_of(0, args[0]) + kind_of(0, args[1]);
    uint64_t kind = kind_of(kind_of(operands, step.plain), normal);
    if (mir_mix(kind, args[0]->width) % sampling ||
        mir_map_at(terms.arena, &kinds_seen, kind)->number++)
        return;
    suspect(mismatch(step.plain, normal));
    if (kinds_seen.count % BATCH == 0)
        ask_about_suspects();
}

static void rewrites_are_proved(void)
{
    for (unsigned width = 8; width <= 64; width *= 2) {
        start_script();
        start_terms(width == 32);
        kinds_seen = (mir_map){0};
        sampling = width == 8 ? 1 : width / 3;
        visit_rewrites(width, suspect_rewrite);
        ask_about_suspects();
        expect_no_solutions();
    }
}

static const mir_term *single(mir_ieee_op op, const mir_term *a, const mir_term *b,
                              const mir_term *c)
{
    return plain_float((mir_float_code){.op = op, .from = 32, .to = 32}, a, b, c);
}

static void ask_about_identity(const mir_term *term, mir_float_op op)
{
    mir_value args[MIR_MAX_TERM_ARGUMENTS];
    for (unsigned i = 0; i < term->count; i++)
        args[i] = mir_scalar(term->args[i]);
    const mir_term *normal = mir_float_operation(&terms, op, MIR_BINARY32, args, 0).word;
    CHECK(normal != term);
    /* A signalling NaN may stay one. */
    const mir_term *quiet = mir_extract(&terms, variable(32, 0), 22, 1);
    const mir_term *is_number =
        mir_test_floats(&terms, (mir_test){MIR_OUTCOME_EQUAL, false, true}, MIR_BINARY32,
                        float_variable(32, 0), float_variable(32, 0));
    ask((const mir_term *[]){mismatch(term, normal), apply(MIR_TERM_OR, quiet, is_number)}, 2);
}

static void floating_identities_are_proved(void)
{
    start_script();
    start_terms(false);
    const mir_term *x = variable(32, 0);
    const mir_term *one = number(32, mir_float_bits_of(1, 32).words[0]);
    const mir_term *minus_four = number(32, mir_float_bits_of(-4, 32).words[0]);
    const mir_term *negated = apply_to(MIR_TERM_XOR, x, 1U << 31);
    ask_about_identity(single(MIR_IEEE_MULTIPLY, x, one, NULL), MIR_FLOAT_MULTIPLY);
    ask_about_identity(single(MIR_IEEE_MULTIPLY, minus_four, negated, NULL), MIR_FLOAT_MULTIPLY);
    ask_about_identity(single(MIR_IEEE_ADD, x, x, NULL), MIR_FLOAT_ADD);
    ask_about_identity(single(MIR_IEEE_ADD, x, number(32, 1U << 31), NULL), MIR_FLOAT_ADD);
    ask_about_identity(single(MIR_IEEE_DIVIDE, x, minus_four, NULL), MIR_FLOAT_DIVIDE);
    ask_about_identity(single(MIR_IEEE_FUSED_MULTIPLY_ADD, x, one, minus_four),
                       MIR_FLOAT_FUSED_MULTIPLY_ADD);
    expect_no_solutions();
}

static const mir_term *rare_difference(unsigned name)
{
    const mir_term *memory = variable(64, name + 1);
    const mir_term *p = variable(64, name + 2);
    const mir_term *table = placed_variable(64, name + 3, 3);
    const mir_term *before = mir_load(&terms, memory, table, 16);
    memory =
        mir_store(&terms, memory, p, opaque(32, name, apply(MIR_TERM_MULTIPLY, before, before)));
    const mir_term *after = mir_load(&terms, memory, table, 16);
    return apply_to(MIR_TERM_EQUAL, apply(MIR_TERM_SUBTRACT, after, before), 1234);
}

static void solutions_become_models(void)
{
    for (unsigned big_endian = 0; big_endian < 2; big_endian++) {
        start_terms(big_endian);
        const mir_term *goal = rare_difference(10);
        const mir_term *block =
            plain(MIR_TERM_LOAD_BLOCK, 64, 12, variable(64, 11), variable(64, 12), NULL);
        const mir_term *other =
            plain(MIR_TERM_LOAD_BLOCK, 64, 12, variable(64, 11), variable(64, 14), NULL);
        mir_fact fact = {apply(MIR_TERM_DIFFERS, block, other), NULL};
        mir_smtlib printed = mir_print_obligation(&terms, &fact, goal);
        start_script();
        fprintf(script, "%s%s", printed.query, printed.request);
        const char *reply = run_script();
        mir_model *model = CHECK(strncmp(reply, "sat\n", 4) == 0)
                               ? mir_read_solution(&decider, &printed, reply + 4)
                               : NULL;
        if (CHECK(model))
            CHECK(mir_value_in(model, goal).value && mir_value_in(model, fact.condition).value);
    }
}

static void replies_are_checked(void)
{
    static const char *const bad[] = {"",
                                      "(",
                                      "()",
                                      "((x0 #x01))",
                                      "((x0 #x01) (x1 #x100))",
                                      "((x0 #x01) (x1 #x))",
                                      "((x0 #b2) (x1 #x01))",
                                      "((x0 #x01) (x1 #x01)",
                                      "((x0 #x01) (x1 #x01) (x2 #x01))",
                                      "(error \"no model\")"};
    start_terms(false);
    const mir_term *goal = apply(MIR_TERM_BELOW, variable(8, 1), variable(8, 0));
    mir_smtlib printed = mir_print_obligation(&terms, NULL, goal);
    for (unsigned i = 0; i < sizeof bad / sizeof *bad; i++)
        CHECK(!mir_read_solution(&decider, &printed, bad[i]));
    mir_model *model =
        mir_read_solution(&decider, &printed, "(\n (x0 #b00000101)\n (x1 (_ bv200 8)))");
    if (CHECK(model))
        CHECK(mir_value_in(model, variable(8, 1)).value == 5 &&
              mir_value_in(model, variable(8, 0)).value == 200);
}

static void equal_obligations_print_alike(void)
{
    const char *texts[3];
    start_terms(false);
    for (unsigned i = 0; i < 3; i++) {
        /* The operands of the conjunction are made in either order. */
        if (i == 1)
            variable(1, 100 + i);
        const mir_term *difference = rare_difference(10 * i);
        const mir_term *goal =
            apply(i < 2 ? MIR_TERM_AND : MIR_TERM_OR, difference, variable(1, 100 + i));
        texts[i] = mir_print_obligation(&terms, NULL, goal).query;
    }
    CHECK(strcmp(texts[0], texts[1]) == 0);
    CHECK(strcmp(texts[0], texts[2]) != 0);
}

int main(void)
{
    RUN(integer_definitions_agree);
    RUN(memory_definitions_agree);
    RUN(floating_definitions_agree);
    RUN(rewrites_are_proved);
    RUN(floating_identities_are_proved);
    RUN(solutions_become_models);
    RUN(replies_are_checked);
    RUN(equal_obligations_print_alike);
    return unit_status();
}
