/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A switch has its cases in order, whatever form the target gives its table.
   { dg-options "-O2 -fno-tree-switch-conversion --param case-values-threshold=4" }
   { dg-dump captures } */
/* { dg-undecided "the pass rewrites an opaque operation" sh4 } */
void a(void), b(void), c(void), d(void), e(void);

int choose(int x)
{
    switch (x) {
    case 0: a(); return 3;
    case 1: b(); return 5;
    case 2: c(); return 7;
    case 3: d(); return 11;
    case 4: e(); return 13;
    case 5: a(); return 3;
    }
    return 0;
}

/* { dg-final { scan-mir before-reload {^  cases (bb\d+)( bb\d+){4} \1$} } }
   { dg-final { scan-mir final {^  cases( bb\d+){6}} } } */
