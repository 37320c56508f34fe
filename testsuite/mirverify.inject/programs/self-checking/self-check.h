/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the self-checking programs share. Each exits with 0 only if every result is right. */
#define KEPT __attribute__((noipa))

static int failures;

KEPT static void expect(long actual, long wanted)
{
    failures += actual != wanted;
}
