/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A pass that changes nothing is not captured, and the garbage collector disturbs nothing.
   { dg-options "-O2 -g --param ggc-min-expand=0 --param ggc-min-heapsize=0" }
   { dg-plugin stats } */
void nothing(void)
{
}

/* { dg-message "1 functions checked, 0 skipped; \[1-5\] pass runs compared" "" { target *-*-* } 0 } */
