/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Literals that are laid out among the insns are data at their label.
   { dg-do compile { target arm*-*-* sh*-*-* } }
   { dg-options "-O2 -fno-pie" }
   { dg-additional-options "-marm -march=armv6+fp" { target arm*-*-* } }
   { dg-dump captures } */
extern int first, second;

int sum(void)
{
    return first + second;
}

/* { dg-final { scan-mir final {^datum L\d+ SI } } }
   { dg-final { scan-mir final {^datum (L\d+|\(plus:SI L\d+ 4\)) SI .*second} } } */
