/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Only the registers that hold something on entry are arguments, hidden ones included.
   { dg-do compile { target x86_64-*-* } }
   { dg-dump captures } */
struct big {
    long part[4];
};

struct big make(int unused, double x)
{
    return (struct big){{(long)x}};
}

/* { dg-final { scan-mir before-reload {^arguments \$si:SI \$di:DI \$xmm0:DF$} } }
   { dg-final { scan-mir before-reload {^results \$ax:DI$} } } */
