/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A branch-likely runs its slot, filled from the target, only if it is taken.
   { dg-do compile { target mips*-*-* } }
   { dg-options "-O2 -mips2 -mbranch-likely -fno-pic -mno-abicalls" }
   { dg-dump captures } */
struct node {
    struct node *next;
};

struct node *last(struct node *p)
{
    while (p->next)
        p = p->next;
    return p;
}

/* { dg-final { scan-mir final {^  then .*if-taken from-target} } }
   { dg-final { scan-mir-not final {ineligible} } } */
