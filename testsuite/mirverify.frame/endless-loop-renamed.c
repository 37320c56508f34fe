/* A fault in GCC: registers that only the rare branch uses are saved only there. No exit can be
   reached from the endless loop, so they count as free in it, and 'rnreg' takes two. They are not
   saved on that path, and an exception that leaves the loop loses the caller's values. */
/* { dg-do compile { target powerpc*-*-* aarch64*-*-* } } */
/* { dg-options "-O2 -frename-registers -fexceptions" } */
/* { dg-finding dwarf2 cfi-match "do not say where the caller's" } */
void visit(long);
long step(long);
long serve(long n)
{
    if (__builtin_expect(n > 5, 0)) {
        long a = step(1), b = step(a), c = step(b), d = step(c);
        visit(a), visit(b), visit(c), visit(d);
    }
    if (n == 0)
        return 0;
    for (;;) {
        long first = step(n);
        visit(first), visit(first);
        long second = step(2);
        visit(second), visit(second);
    }
}
