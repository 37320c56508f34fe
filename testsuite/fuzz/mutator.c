/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Most changes of single bytes make text that the parser refuses. These changes move whole lines,
   expressions and words, so that the verifier behind it gets its share. */
#include <ctype.h>
#include <stdint.h>

#include "core/support/map.h"

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t most, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second,
                                 size_t second_size, uint8_t *out, size_t most, unsigned seed);

enum { LONGEST_PIECE = 512 };

typedef struct piece {
    const uint8_t *start;
    size_t length;
} piece;

typedef enum piece_kind { LINE, EXPRESSION, NUMBER, MODE, WORD, KIND_COUNT } piece_kind;

static size_t below(uint64_t *state, size_t limit)
{
    *state = mir_mix(*state, 1);
    return (size_t)(*state % limit);
}

static bool in_word(uint8_t byte)
{
    return isalnum(byte) || byte == '_' || byte == '-';
}

static bool starts(piece_kind kind, const uint8_t *at)
{
    switch (kind) {
    case LINE:
        return at[-1] == '\n';
    case EXPRESSION:
        return at[-1] == ' ' && (*at == '(' || *at == '$' || *at == '%');
    case NUMBER:
        return isdigit(*at) && !isdigit(at[-1]);
    case MODE:
        return at[-1] == ':' && isupper(*at);
    default:
        return islower(*at) && !in_word(at[-1]) && at[-1] != '\n';
    }
}

static size_t length_of(piece_kind kind, const uint8_t *at, size_t most)
{
    size_t length = 0;
    for (int depth = 0; length < most; length++) {
        uint8_t byte = at[length];
        depth += (byte == '(') - (byte == ')');
        if (byte == '\n')
            return length + (kind == LINE);
        if (kind == EXPRESSION ? depth < 0 || (depth == 0 && strchr(" ,]", byte))
                               : kind != LINE && !in_word(byte))
            break;
    }
    return length;
}

/* Empty if it finds none. */
static piece pick(uint64_t *state, piece_kind kind, const uint8_t *bytes, size_t size)
{
    size_t at = size > 1 ? 1 + below(state, size - 1) : size;
    while (at < size && !starts(kind, bytes + at))
        at++;
    size_t most = size - at < LONGEST_PIECE ? size - at : LONGEST_PIECE;
    return (piece){bytes + at, length_of(kind, bytes + at, most)};
}

static size_t replace(uint8_t *bytes, size_t size, size_t most, piece old, piece new)
{
    uint8_t copy[LONGEST_PIECE];
    size_t at = (size_t)(old.start - bytes);
    if (size - old.length + new.length > most)
        return size;
    memcpy(copy, new.start, new.length);
    memmove(bytes + at + new.length, old.start + old.length, size - at - old.length);
    memcpy(bytes + at, copy, new.length);
    return size - old.length + new.length;
}

static piece unusual(uint64_t *state, piece_kind kind)
{
    static const char *const numbers[] = {"0",
                                          "1",
                                          "63",
                                          "64",
                                          "65",
                                          "-1",
                                          "255",
                                          "32768",
                                          "2147483647",
                                          "-2147483648",
                                          "9223372036854775807",
                                          "-9223372036854775808"};
    static const char *const modes[] = {"VOID", "BLK", "BI", "QI", "SI", "DI",
                                        "TI",   "OI",  "XF", "DF", "CC", "V4SI"};
    const char *text =
        (kind == NUMBER ? numbers : modes)[below(state, sizeof modes / sizeof *modes)];
    return (piece){(const uint8_t *)text, strlen(text)};
}

/* Puts a piece of `donor` in place of one of the same kind, or inserts or deletes a line. */
static size_t transplant(uint64_t state, uint8_t *bytes, size_t size, size_t most, piece donor)
{
    piece_kind kind = (piece_kind)below(&state, KIND_COUNT);
    piece old = pick(&state, kind, bytes, size);
    piece new = pick(&state, kind, donor.start, donor.length);
    if ((kind == NUMBER || kind == MODE) && below(&state, 2))
        new = unusual(&state, kind);
    if (kind == LINE && below(&state, 2))
        old.length = 0;
    else if (kind == LINE && below(&state, 2))
        new.length = 0;
    return replace(bytes, size, most, old, new);
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t most, unsigned seed)
{
    if (seed % 5 == 0)
        return LLVMFuzzerMutate(bytes, size, most);
    return transplant(seed, bytes, size, most, (piece){bytes, size});
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second,
                                 size_t second_size, uint8_t *out, size_t most, unsigned seed)
{
    size_t size = first_size < most ? first_size : most;
    memcpy(out, first, size);
    return transplant(seed, out, size, most, (piece){second, second_size});
}
