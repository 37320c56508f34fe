/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "testsuite/mirverify.unit/support/random_function.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

/* A width is an index into `modes`. Variable N of a width is %(10 * width + N), and the one after
   the last is scratch. */
enum { WIDTHS = 4, VARIABLES = 3, SCRATCH = VARIABLES, MOST_BYTES = 1 << 16 };
static const char *const modes[WIDTHS] = {"QI", "HI", "SI", "DI"};
#define BASE "%50:SI"
#define FUEL "%51:SI"

typedef struct generator {
    mir_arena *arena;
    uint64_t state;
    char *text;
    size_t length;
} generator;

static unsigned below(generator *random, unsigned limit)
{
    random->state = mir_mix(random->state, 1);
    return (unsigned)(random->state % limit);
}

#define PICK(random, words) ((words)[below(random, sizeof(words) / sizeof *(words))])

static __attribute__((format(printf, 2, 3))) void line(generator *random, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    random->length += (size_t)vsnprintf(random->text + random->length, MOST_BYTES - random->length,
                                        format, arguments);
    va_end(arguments);
    random->text[random->length++] = '\n';
}

static const char *numbered(const generator *random, unsigned width, unsigned number)
{
    return mir_format(random->arena, "%%%u:%s", 10 * width + number, modes[width]);
}

static const char *variable(generator *random, unsigned width)
{
    return numbered(random, width, below(random, VARIABLES));
}

static const char *value(generator *random, unsigned width)
{
    static const int64_t edges[] = {0,         1,         -1,        127,      -128,
                                    INT32_MAX, INT32_MIN, 1LL << 32, INT64_MIN};
    if (below(random, 4))
        return variable(random, width);
    uint64_t number = below(random, 2) ? (uint64_t)PICK(random, edges) : random->state;
    unsigned spare = 64 - (8U << width);
    return mir_format(random->arena, "%" PRId64, (int64_t)(number << spare) >> spare);
}

/* C leaves the order of arguments open, so each choice has a statement of its own. */
typedef struct choices {
    unsigned width, other_width;
    const char *result, *first, *second, *other, *scratch;
} choices;

static choices choose(generator *random)
{
    choices made = {.width = below(random, WIDTHS)};
    made.other_width = below(random, WIDTHS);
    made.result = variable(random, made.width);
    made.first = variable(random, made.width);
    made.second = value(random, made.width);
    made.other = variable(random, made.other_width);
    made.scratch = numbered(random, made.width, SCRATCH);
    return made;
}

static void add_arithmetic(generator *random, const choices *c)
{
    static const char *const names[] = {"add", "sub", "mul", "and", "or", "xor", "smulh", "umulh"};
    const char *name = PICK(random, names);
    if (below(random, 2))
        line(random, "%s = %s %s(tied), %s", c->result, name, c->first, c->second);
    else
        line(random, "%s = %s %s, %s", c->result, name, c->second, c->first);
}

static void add_unary(generator *random, const choices *c)
{
    static const char *const names[] = {"neg", "not", "copy"};
    line(random, "%s = %s %s", c->result, PICK(random, names), c->second);
}

/* Wide division makes a great many insns, so it is rare. */
static void add_division(generator *random, const choices *c)
{
    static const char *const names[] = {"sdiv", "udiv", "smod", "umod"};
    if (c->width == WIDTHS - 1 && below(random, 8))
        return;
    line(random, "%s = ashr %s, %u", c->scratch, c->second, below(random, 8U << c->width));
    line(random, "%s = or %s, 1", c->scratch, c->scratch);
    line(random, "%s = %s %s, %s", c->result, PICK(random, names), c->first, c->scratch);
}

static void add_shift(generator *random, const choices *c)
{
    static const char *const names[] = {"shl", "lshr", "ashr"};
    const char *count = numbered(random, c->other_width, SCRATCH);
    if (below(random, 2))
        line(random, "%s = and %s, %u", count, c->other, (8U << c->width) - 1);
    else
        count = mir_format(random->arena, "%u", below(random, 8U << c->width));
    line(random, "%s = %s %s, %s", c->result, PICK(random, names), c->second, count);
}

static void add_comparison(generator *random, const choices *c)
{
    static const char *const names[] = {"eq", "ne",  "lt",  "le",  "gt",
                                        "ge", "ltu", "leu", "gtu", "geu"};
    bool swapped = below(random, 4) == 0;
    line(random, "%s = %s %s, %s", c->other, PICK(random, names), swapped ? c->second : c->first,
         swapped ? c->first : c->second);
}

static void add_selection(generator *random, const choices *c)
{
    line(random, "%s = select %s, %s, %s", c->result, c->other, c->first, c->second);
}

static void add_resizing(generator *random, const choices *c)
{
    static const char *const names[] = {"zext", "sext"};
    if (c->width != c->other_width)
        line(random, "%s = %s %s", c->result,
             c->width < c->other_width ? "trunc" : PICK(random, names), c->other);
}

static void add_regrouping(generator *random, const choices *c)
{
    if (c->width == WIDTHS - 1)
        return;
    unsigned whole = c->width + 1 + (c->width + 2 < WIDTHS && below(random, 2));
    const char *wide = variable(random, whole);
    const char *parts = mir_format(random->arena, "%s, %s", numbered(random, c->width, 1),
                                   numbered(random, c->width, 0));
    if (whole == c->width + 2)
        parts = mir_format(random->arena, "%s, %s, %s", c->scratch, parts,
                           numbered(random, c->width, 2));
    if (below(random, 2)) {
        line(random, "%s = split %s", parts, wide);
    } else {
        line(random, "%s = copy %s", c->scratch, c->second);
        line(random, "%s = merge %s", wide, parts);
    }
}

static void add_access(generator *random, const choices *c)
{
    unsigned width = c->other_width < c->width ? c->other_width : c->width;
    const char *place = mir_format(random->arena, "(mem:%s (plus:SI %s %u))", modes[width], BASE,
                                   below(random, 32));
    if (below(random, 2))
        line(random, "%s = load %s", c->result, place);
    else
        line(random, "store %s, %s", c->first, place);
}

static void add_partial_write(generator *random, const choices *c)
{
    const char *wide = variable(random, WIDTHS - 1);
    const char *word = variable(random, 2);
    unsigned bits = 1 + below(random, 8U << c->width);
    unsigned position = below(random, (8U << c->width) - bits + 1);
    switch (below(random, 5)) {
    case 0:
        line(random, "(set (subreg:SI %s %u) %s)", wide, 4 * below(random, 2), word);
        break;
    case 1:
        line(random, "(set (strict_low_part (subreg:%s %s 0)) %s)", modes[c->width], wide,
             c->second);
        break;
    case 2:
        line(random, "(set (zero_extract:%s %s %u %u) %s)", modes[c->width], c->result, bits,
             position, c->second);
        break;
    case 3:
        line(random, "(set %s (mem:%s (post_inc:SI %s)))", c->result, modes[c->width], BASE);
        break;
    default:
        line(random, "(set (mem:%s (pre_dec:SI %s)) %s)", modes[c->width], BASE, c->first);
    }
}

static void add_block(generator *random, unsigned number, unsigned count, bool partial_writes)
{
    static void (*const makers[])(generator *, const choices *) = {
        add_arithmetic, add_arithmetic, add_unary,     add_division,
        add_shift,      add_comparison, add_selection, add_resizing,
        add_resizing,   add_regrouping, add_access,    add_partial_write};
    line(random, "bb%u:", number);
    for (unsigned left = below(random, 7); left > 0; left--) {
        choices made = choose(random);
        makers[below(random, sizeof makers / sizeof *makers - !partial_writes)](random, &made);
    }
    unsigned target = 1 + below(random, count + 1);
    if (target <= number) {
        line(random, "%s = lshr %s(tied), 1", FUEL, FUEL);
        line(random, "branch %s, bb%u", FUEL, target);
    } else if (below(random, 5)) {
        line(random, "branch %s, bb%u", variable(random, below(random, WIDTHS)), target);
    } else {
        line(random, "jump bb%u", target);
    }
}

const char *random_function(mir_arena *arena, uint64_t seed, const char *header,
                            bool partial_writes)
{
    generator state = {arena, seed, MIR_NEW(arena, char, MOST_BYTES), 0};
    generator *random = &state;
    line(random, "mir 1\n%s\nresults $r0\nbb0:\n%s = copy $r3\n%s = copy 31", header, BASE, FUEL);
    for (unsigned i = 0; i < WIDTHS * VARIABLES; i++) {
        const char *name = numbered(random, i % WIDTHS, i / WIDTHS);
        if (i < WIDTHS)
            line(random, "%s = copy $r%u:%s", name, i % 3, modes[i]);
        else
            line(random, "%s = load (plus:SI %s %u)", name, BASE, 8 * i);
    }
    unsigned count = 1 + below(random, 7);
    for (unsigned number = 1; number <= count; number++)
        add_block(random, number, count, partial_writes);
    line(random, "bb%u:", count + 1);
    for (unsigned i = 0; i < WIDTHS * VARIABLES; i++)
        if (below(random, 4))
            line(random, "store %s, (plus:SI %s %u)", numbered(random, i % WIDTHS, i / WIDTHS),
                 BASE, 128 + 8 * i);
    line(random, "$r0:DI = copy %s\nreturn\nend", variable(random, WIDTHS - 1));
    return random->text;
}
