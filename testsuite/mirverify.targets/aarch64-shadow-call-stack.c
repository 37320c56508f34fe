/* The return address comes back from a shadow stack. */
/* { dg-do compile { target aarch64-*-* } } */
/* { dg-options "-O2 -fsanitize=shadow-call-stack -ffixed-x18" } */
/* { dg-require-gcc 12 } */

int g(int);
int skipped(int a) { return g(a) + 1; }
int warned(int a) { g(a); return g(2); }
int w2(int a) { if (a) return 0; return g(a) + 1; }
