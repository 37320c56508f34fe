/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A parameter that stays in the caller's memory is no local of this frame.
   { dg-do compile { target aarch64-*-* } }
   { dg-dump captures } */
struct large {
    long words[8];
};

long by_reference(struct large value)
{
    return value.words[3];
}

/* { dg-final { scan-mir reload {\(mem:DI .* object=\d+ offset=24} } }
   { dg-final { scan-mir-not reload {\(mem:DI .* local} } } */
