/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Splits the lines that settings and suppressions are written in. White space separates words,
   except inside single or double quotes, which are dropped. Nothing else is special. */
#ifndef MIR_FINDINGS_WORDS_H
#define MIR_FINDINGS_WORDS_H

#include <stdbool.h>

/* Moves `cursor` past white space, and tells whether any text is left. */
bool mir_more_words(char **cursor);

/* Cuts out the word at `cursor`, in place, and moves past it. Null if a quote is not closed. */
char *mir_take_word(char **cursor);

#endif
