# SPDX-License-Identifier: GPL-3.0-or-later
"""Generators of functions of awkward shapes. Each takes a size and yields lines of source.

`huge.py SHAPE SIZE` prints one. The shapes whose names start with `eh` are C++.
"""

import random
import sys
from collections.abc import Callable, Iterator

Lines = Iterator[str]
SHAPES: dict[str, Callable[[int], Lines]] = {}


def shape(name: str) -> Callable[[Callable[[int], Lines]], Callable[[int], Lines]]:
    return lambda generate: SHAPES.setdefault(name, generate)


def source(name: str, size: int) -> str:
    return "\n".join(SHAPES[name](size)) + "\n"


def suffix(name: str) -> str:
    return ".cc" if name.startswith("eh") else ".c"


@shape("switch")
def switch_of_calls(cases: int) -> Lines:
    yield "int g(int, int); int f(int k, int a) { switch (k) {"
    yield from (f"case {n}: a = g(a, {7 * n}); break;" for n in range(cases))
    yield "} return a + 1; }"


@shape("dispatch")
def switch_in_loop(cases: int) -> Lines:
    yield "long step(long); long interpret(const int *code, long *data) {"
    yield "long a = 0, b = 1, c = 2, d = 3; for (;;) switch (*code++) {"
    for n in range(cases):
        if n % 7:
            yield f"case {n}: {'abcd'[n % 4]} = {'bcda'[n % 4]} * {n + 3} + data[{n % 61}]; break;"
        else:
            yield f"case {n}: data[{n % 61}] = step(a ^ {n}); break;"
    yield "default: return a + b + c + d; } }"


@shape("locals")
def escaping_locals(count: int) -> Lines:
    yield "void g(int *); int f(int a) {"
    yield from (f"int v{n} = a + {n}; g(&v{n});" for n in range(count))
    yield from (f"a += v{n};" for n in range(count))
    yield "return a; }"


@shape("localsif")
def tested_locals(count: int) -> Lines:
    yield "int g(int); int f(int a) {"
    yield from (f"int v{n} = g({n}); if (v{n} < 0) a++;" for n in range(count))
    yield "return a; }"


@shape("live")
def live_values(count: int) -> Lines:
    yield "int again(void); void hold(const long *in, long *out) {"
    yield from (f"long v{n} = in[{n}];" for n in range(count))
    yield "while (again()) {"
    yield from (f"v{n} ^= v{(n + 1) % count} >> 1;" for n in range(count))
    yield "}"
    yield from (f"out[{2 * n}] = v{n};" for n in range(count))
    yield "}"


@shape("calls")
def calls_with_stack_arguments(count: int) -> Lines:
    yield "int g(int, int, int, int, int, int, int, int); void f(int a) {"
    yield from (f"g(a, 1, 2, 3, 4, 5, {n}, a);" for n in range(count))
    yield "}"


@shape("stores")
def stores(count: int) -> Lines:
    yield "void f(int *p, int a) {"
    yield from (f"p[{3 * n}] = a + {n};" for n in range(count))
    yield "}"


@shape("table")
def local_table(rows: int) -> Lines:
    yield "struct e { const char *n; int (*f)(int); long v; }; int h(int); void g(struct e *);"
    yield "void f(long a) { struct e t[] = {"
    yield from (f'{{"n{n}", h, a + {n}}},' for n in range(rows))
    yield "}; g(t); }"


@shape("globals")
def global_variables(count: int) -> Lines:
    chance = random.Random(1)
    yield from (f"int g{n};" for n in range(count))
    yield "void f(int a) {"
    yield from (f"g{n} = g{chance.randrange(count)} + a;" for n in range(count))
    yield "}"


@shape("nest")
def loop_nest(depth: int) -> Lines:
    yield "void g(int); void f(int n) {"
    yield from (f"for (int i{n} = 0; i{n} < n; i{n}++) {{ g(i{n});" for n in range(depth))
    yield "}" * (depth + 1)


@shape("loops")
def loops_in_a_row(count: int) -> Lines:
    yield "void f(int *p, int n) {"
    yield from (f"for (int i = 0; i < n; i++) p[i] += p[i + {n + 1}];" for n in range(count))
    yield "}"


@shape("goto")
def threaded_interpreter(handlers: int) -> Lines:
    yield "long f(unsigned short *pc, long *sp) { long a = 0; static void *t[] = {"
    yield from (f"&&l{n}," for n in range(handlers))
    yield "&&e}; goto *t[*pc++];"
    for n in range(handlers):
        yield f"l{n}: a = a * {n + 3} + sp[{n % 16}]; sp[{n % 7}] = a; goto *t[*pc++];"
    yield "e: return a; }"


@shape("fsm")
def scanner(states: int) -> Lines:
    chance = random.Random(1)
    yield "int f(const char *p) { int a = 0;"
    for n in range(states):
        yield f"s{n}: a += {n}; if (*p == {n % 90 + 33}) {{ p++; goto s{chance.randrange(states)}; }}"
        yield "if (!*p++) return a;"
    yield "return -1; }"


@shape("block")
def hash_rounds(rounds: int) -> Lines:
    chance = random.Random(1)
    yield "unsigned f(unsigned *w) {"
    yield from (f"unsigned x{n} = w[{n}];" for n in range(8))
    for n in range(rounds):
        mixed = f"(x{(n + 1) % 8} ^ x{(n + 3) % 8} >> {n % 31 + 1})"
        yield f"x{n % 8} += {mixed} + w[{n % 16}] + {chance.getrandbits(31)}u;"
    yield "return " + " ^ ".join(f"x{n}" for n in range(8)) + "; }"


@shape("checks")
def test_function(checks: int) -> Lines:
    yield "int g(int); void fail(const char *, int); void f(void) {"
    yield from (f'if (g({n}) != {3 * n}) fail("t", {n});' for n in range(checks))
    yield "}"


@shape("setjmp")
def setjmps(calls: int) -> Lines:
    yield "#include <setjmp.h>"
    yield "jmp_buf b; int g(int); int f(int a) {"
    for n in range(calls):
        yield f"a += g({n});" if n % 10 else f"if (!setjmp(b)) a = g({n});"
    yield "return a; }"


@shape("ehlive")
def live_objects(count: int) -> Lines:
    yield "struct S { S(int); ~S(); long x; }; void f() {"
    yield from (f"S s{n}({n});" for n in range(count))
    yield "}"


@shape("ehtry")
def try_blocks(count: int) -> Lines:
    yield "struct S { S(int); ~S(); long x; }; void g(const S &); void h(int); void f() {"
    yield from (f"try {{ g(S({n})); }} catch (int e) {{ h(e + {n}); }}" for n in range(count))
    yield "}"


@shape("ehtemp")
def temporaries(calls: int) -> Lines:
    yield "struct S { S(const char *); ~S(); long x[4]; }; void g(const S &, const S &); void f() {"
    yield from (f'g(S("a{n}"), S("b{n}"));' for n in range(calls))
    yield "}"


@shape("funcs")
def small_functions(count: int) -> Lines:
    yield "int g(int);"
    yield from (f"int f{n}(int a) {{ return a > {n} ? g(a) + {n} : a; }}" for n in range(count))


def rotations(word: str, *counts: int) -> str:
    return " ^ ".join(f"({word} >> {count} | {word} << {64 - count})" for count in counts)


@shape("sha")
def wide_hash(rounds: int) -> Lines:
    """The rounds of SHA-512, with other constants."""
    chance = random.Random(1)
    names = list("abcdefgh")
    yield "typedef unsigned long long u64; void sha(u64 *s, const u64 *in) { u64 w[16], t;"
    yield from (f"u64 {name} = s[{n}];" for n, name in enumerate(names))
    for n in range(rounds):
        a, b, c, d, e, f, g, h = names
        word, x, y, z = (f"w[{(n + ahead) % 16}]" for ahead in (0, 1, 14, 9))
        if n < 16:
            yield f"{word} = __builtin_bswap64(in[{n}]);"
        else:
            yield f"{word} += ({rotations(x, 1, 8)} ^ {x} >> 7)"
            yield f"    + ({rotations(y, 19, 61)} ^ {y} >> 6) + {z};"
        yield f"t = {h} + ({rotations(e, 14, 18, 41)}) + ({g} ^ ({e} & ({f} ^ {g})))"
        yield f"    + {chance.getrandbits(64)}ull + {word};"
        yield f"{d} += t;"
        yield f"{h} = t + ({rotations(a, 28, 34, 39)}) + (({a} & {b}) | ({c} & ({a} | {b})));"
        names.insert(0, names.pop())
    yield from (f"s[{n}] += {name};" for n, name in enumerate("abcdefgh"))
    yield "}"


def carries(limbs: range) -> Lines:
    for n in limbs:
        yield f"t = (s{n} + (1 << 20)) >> 21; s{n + 1} += t; s{n} -= t * (1 << 21);"


def reductions(limbs: range, count: int) -> Lines:
    for n in limbs:
        for place, factor in enumerate((666643, 470296, 654183, -997805, 136657, -683901)):
            yield f"s{n - count + place} += s{n} * {factor};"
        yield f"s{n} = 0;"


@shape("limbs")
def modular_product(count: int) -> Lines:
    """A product of numbers in limbs of 21 bits, reduced as Ed25519's scalars are. Those have 12."""
    top = 2 * count - 1
    yield "void muladd(unsigned char *out, const int *a, const int *b, const int *c) { long long t;"
    for n in range(count):
        yield f"long long a{n} = a[{n}] & 2097151, b{n} = b[{n}] & 2097151;"
    for n in range(top + 1):
        products = [f"a{i} * b{n - i}" for i in range(count) if 0 <= n - i < count]
        yield f"long long s{n} = {' + '.join([f'c[{n}]' if n < count else '0', *products])};"
    yield from carries(range(0, top, 2))
    yield from carries(range(1, top - 1, 2))
    for first in (top, top - count // 2):
        yield from reductions(range(first, first - count // 2, -1), count)
        yield from carries(range(first - top + count // 2, first - count // 2))
    for _ in range(2):
        yield from reductions(range(count, count + 1), count)
        yield from carries(range(count))
    for byte in range(21 * count // 8):
        limb, shift = divmod(8 * byte, 21)
        rest = f" | s{limb + 1} << {21 - shift}" if shift > 13 else ""
        yield f"out[{byte}] = s{limb} >> {shift}{rest};"
    yield "}"


if __name__ == "__main__":
    print(source(sys.argv[1], int(sys.argv[2])), end="")
