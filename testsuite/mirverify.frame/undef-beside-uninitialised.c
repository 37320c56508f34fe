/* SPDX-License-Identifier: GPL-3.0-or-later */
/* An uninitialised variable does not hide the loss of another value in a pass after allocation. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-plugin disable=value } */
/* { dg-inject split2 undef-use } */
/* { dg-finding split2 undef-use|clobbered-use } */

int get(int);

int sometimes(int value)
{
    int result;
    if (get(value))
        result = get(1);
    return get(value + 2) ? result : 0;
}
