/* SPDX-License-Identifier: GPL-3.0-or-later */
/* An access has its base, its path, its restrict clique and its points-to set, also when GCC
   collects garbage between all passes.
   { dg-do compile { target x86_64-*-* } }
   { dg-options "-O2 --param ggc-min-expand=0 --param ggc-min-heapsize=0" }
   { dg-dump captures } */
struct pair {
    int a, b;
};
struct table {
    long count;
    struct pair items[4];
};
int total;

void references(struct table *restrict table, struct pair *other, long i)
{
    table->items[i].b = other->a;
    total = 1;
}

/* { dg-final { scan-mir reload {^alias-set \d+ contains \d+ \d+$} } }
   { dg-final { scan-mir reload {^reference \d+ pointer=\d+ size=4 from=12 .*pointee=40 clique=1 restrict=1 } } }
   { dg-final { scan-mir reload {, type=\d+ array .*, type=\d+ alias=\d+ size=8 from=4 span=4, type=} } }
   { dg-final { scan-mir reload {^reference \d+ pointer=\d+ .* off-frame points-to nonlocal,} } }
   { dg-final { scan-mir reload {^reference \d+ size=4 from=0 span=4 .*some-nonlocal} } } */
