/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A call may come back at a non-local label, and the jump that goes there has no edges.
   { dg-dump captures } */
/* { dg-skipped "the place of a stack slot cannot be worked out" alpha } */
/* { dg-verdict only-tested i686 } */
void visit(void (*)(void));

int search(void)
{
    __label__ found;
    void stop(void) { goto found; }
    visit(stop);
    return 0;
found:
    return 1;
}

/* { dg-final { scan-mir reload {^  successors .*abnormal bb\d+} } }
   { dg-final { scan-mir reload {jump_insn .*\[nonlocal\].*\n  successors$} } } */
