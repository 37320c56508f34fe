/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the files of the printer share. */
#ifndef MIR_TEXT_PRINTER_H
#define MIR_TEXT_PRINTER_H

#include "core/text/print.h"
#include "core/text/spelling.h"

typedef struct mir_printer {
    mir_text *text;
    const mir_machine *machine;
    /* Null when printing for a message, which leaves out what only the checks need. */
    const mir_function *function;
    /* What the header must define, in the order of first use. */
    MIR_LIST(const mir_mode *) modes;
    MIR_LIST(const mir_convention *) conventions;
    MIR_LIST(const mir_reference *) references;
    mir_map known_modes, convention_numbers, reference_numbers;
} mir_printer;

void mir_put_bytes(mir_printer *out, const char *bytes, size_t length);
void mir_put(mir_printer *out, const char *string);
/* Each of these puts `before` first. */
void mir_put_number(mir_printer *out, const char *before, int64_t number);
void mir_put_string(mir_printer *out, const char *before, const char *string);
void mir_put_name(mir_printer *out, const char *before, const char *name);
void mir_put_mode(mir_printer *out, const char *before, const mir_mode *mode);
void mir_put_register(mir_printer *out, const char *before, uint32_t number);
void mir_put_expr(mir_printer *out, const char *before, const mir_expr *expr);
void mir_put_note(mir_printer *out, const char *before, const mir_note *note);
/* Nothing if the number is zero. */
void mir_put_setting(mir_printer *out, const char *before, int64_t number);
/* A space and a word for each flag. */
void mir_put_flags(mir_printer *out, const mir_word *words, uint32_t flags);

/* Conventions are numbered by their content. */
uint32_t mir_convention_number(mir_printer *out, const mir_convention *convention);
/* The header lines that version 2 adds. */
void mir_put_premises(mir_printer *out);
/* Without indentation or a newline. */
void mir_put_item(mir_printer *out, const mir_item *item);

#endif
