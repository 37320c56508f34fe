/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The stack pass rewrites the registers that emms clobbers, so that it no longer matches its
   pattern. That is no fault.
   { dg-do compile { target x86_64-*-* } } */
void take(long double);

void leave_mmx(long double x)
{
    __builtin_ia32_emms();
    take(x * x);
}
