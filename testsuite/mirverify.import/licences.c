/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The flags of a function give its licences, and a const call that may not return says so.
   { dg-options "-O2 -ffast-math -fallow-store-data-races" }
   { dg-dump captures } */
static __attribute__((noinline)) unsigned orbit(unsigned x)
{
    while (x != 1)
        x = x & 1 ? 3 * x + 1 : x / 2;
    return x;
}

unsigned licences(unsigned x)
{
    return orbit(x) + 2;
}

/* { dg-final { scan-mir reload {^licences no-nans no-signed-zeros unsafe-math store-data-races} } }
   { dg-final { scan-mir reload {\[const may-loop\]} } } */
