/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The function's own convention preserves no register. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-require-gcc 14 } */
/* { dg-plugin disable=value } */

long get(long);

__attribute__((no_callee_saved_registers)) long sum(long first, long second)
{
    return get(first) + get(second) + first + second;
}
