/* APX saves registers two at a time, with push2 and pop2. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-options "-O2 -mapxf" } */
/* { dg-require-gcc 14 } */

long g(long);
long f(long a, long b, long c) { return g(a) + g(b) + g(c) + a + b + c; }
