/* SPDX-License-Identifier: GPL-3.0-or-later */
/* With -fnon-call-exceptions a plain load may throw.
   { dg-options "-O2 -fnon-call-exceptions" }
   { dg-dump captures } */
int read(int *p)
{
    try {
        return *p;
    } catch (...) {
        return -1;
    }
}

/* { dg-final { scan-mir final {\d+: insn .*may-throw} } } */
