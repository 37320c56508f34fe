/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A local whose address is taken is not private.
   { dg-dump captures } */
void take(int *);

int escapes(void)
{
    int shared = 1;
    take(&shared);
    return shared;
}

/* { dg-final { scan-mir reload {\(mem:SI .*object=} } }
   { dg-final { scan-mir-not reload { local } } } */
