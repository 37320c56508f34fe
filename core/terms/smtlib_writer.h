/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the files that print SMT-LIB share. */
#ifndef MIR_TERMS_SMTLIB_WRITER_H
#define MIR_TERMS_SMTLIB_WRITER_H

#include "core/terms/term.h"

/* Expressions for a term. `undefined` is null if no bit ever is. For a state of memory they are the
   names of functions from an address to a byte. */
typedef struct mir_smt_value {
    const char *value, *undefined;
    unsigned width;
} mir_smt_value;

typedef struct mir_smt_writer {
    mir_terms *terms;
    MIR_LIST(char) text;
    unsigned names;    /* How many have been given out. */
    mir_map functions; /* The names of unknown functions. */
} mir_smt_writer;

#define MIR_SMT(out, ...) mir_format((out)->terms->arena, __VA_ARGS__)

void mir_smt_line(mir_smt_writer *out, const char *line);
const char *mir_smt_new_name(mir_smt_writer *out, char letter);
/* Each of these two gives a new name to a bit-vector. */
const char *mir_smt_declare(mir_smt_writer *out, unsigned width);
const char *mir_smt_define(mir_smt_writer *out, unsigned width, const char *expression);

const char *mir_smt_number(mir_smt_writer *out, unsigned width, uint64_t value);
const char *mir_smt_bits(mir_smt_writer *out, const char *whole, unsigned low, unsigned width);
/* Truncates, or extends with zeros. */
const char *mir_smt_resize(mir_smt_writer *out, const char *value, unsigned from, unsigned to);
/* `width` ones if `truth`, a formula, holds, and otherwise zeros. */
const char *mir_smt_mask(mir_smt_writer *out, const char *truth, unsigned width);
const char *mir_smt_is_nonzero(mir_smt_writer *out, const char *value, unsigned width);
/* The undefined bits of `value`, which may be none. */
const char *mir_smt_undefined(mir_smt_writer *out, mir_smt_value value);
/* Applies the unknown function with this key, which decides the widths too. */
const char *mir_smt_unknown(mir_smt_writer *out, uint64_t key, unsigned width,
                            const mir_smt_value *args, unsigned count);

/* An operation other than a variable, a load or a floating one. */
mir_smt_value mir_smt_operation(mir_smt_writer *out, const mir_term *term,
                                const mir_smt_value *args);
/* MIR_TERM_FLOAT, MIR_TERM_FLOAT_TEST or MIR_TERM_FLOAT_FLAGS. */
mir_smt_value mir_smt_float_operation(mir_smt_writer *out, const mir_term *term,
                                      const mir_smt_value *args);
/* Condition codes, from a formula for each tested flag. */
const char *mir_smt_flags(mir_smt_writer *out, const mir_term *term, const mir_smt_value *args,
                          const char *const *tested);

#endif
