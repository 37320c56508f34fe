# SPDX-License-Identifier: GPL-3.0-or-later
"""Generators of huge functions. Each takes a size and gives C source."""

from collections.abc import Callable


def switch_in_loop(cases: int) -> str:
    arms = (
        f"case {n}: {'abcd'[n % 4]} = {'bcda'[n % 4]} * {n + 3} + data[{n % 61}]; break;"
        if n % 7
        else f"case {n}: data[{n % 61}] = step(a ^ {n}); break;"
        for n in range(cases)
    )
    return "\n".join(
        [
            "long step(long);",
            "long interpret(const int *code, long *data) {",
            "long a = 0, b = 1, c = 2, d = 3;",
            "for (;;) switch (*code++) {",
            *arms,
            "default: return a + b + c + d; } }",
        ]
    )


def straight_block(statements: int) -> str:
    steps = (
        f"v{n % 8} = (v{(n + 3) % 8} ^ in[{n}]) + (v{(n + 7) % 8} >> {n % 13 + 1});"
        + (f" out[{n // 8}] = v{n % 8};" if n % 8 == 0 else "")
        for n in range(statements)
    )
    return "\n".join(
        [
            "unsigned mix(const unsigned *in, unsigned *out) {",
            *(f"unsigned v{n} = {n};" for n in range(8)),
            *steps,
            "return " + " + ".join(f"v{n}" for n in range(8)) + "; }",
        ]
    )


def loop_nest(depth: int) -> str:
    loops = (
        f"for (int i{n} = 0; i{n} < limits[{n}]; i{n}++) {{ sum += step(i{n});"
        for n in range(depth)
    )
    head = "long step(long); long nest(const int *limits) { long sum = 0;"
    return "\n".join([head, *loops, "}" * depth, "return sum; }"])


def live_values(count: int) -> str:
    return "\n".join(
        [
            "int again(void);",
            "void hold(const long *in, long *out) {",
            *(f"long v{n} = in[{n}];" for n in range(count)),
            "while (again()) {",
            *(f"v{n} ^= v{(n + 1) % count} >> 1;" for n in range(count)),
            "}",
            *(f"out[{2 * n}] = v{n};" for n in range(count)),
            "}",
        ]
    )


# Each with the smaller of its two sizes.
GENERATORS: dict[str, tuple[Callable[[int], str], int]] = {
    "switch": (switch_in_loop, 400),
    "block": (straight_block, 500),
    "nest": (loop_nest, 10),
    "live": (live_values, 200),
}
