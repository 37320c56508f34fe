/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/findings/words.h"

#include <string.h>

static const char spaces[] = " \t\r\n\f\v";

bool mir_more_words(char **cursor)
{
    *cursor += strspn(*cursor, spaces);
    return **cursor != '\0';
}

char *mir_take_word(char **cursor)
{
    char *word = *cursor;
    char *from = word;
    char *to = word;
    char quote = '\0';
    for (; *from && (quote || !strchr(spaces, *from)); from++) {
        if (*from == quote)
            quote = '\0';
        else if (!quote && (*from == '"' || *from == '\''))
            quote = *from;
        else
            *to++ = *from;
    }
    *cursor = *from ? from + 1 : from;
    *to = '\0';
    return quote ? NULL : word;
}
