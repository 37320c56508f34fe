/* late_combine2 folds x * 1.0. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-options "-O2 -ftrivial-auto-var-init=zero" } */
/* { dg-require-gcc 12 } */

void f(double *a, int n) { double y; for (int i = 0; i < 1000; i++) { double x = i / 49.5 - 1.0; a[i] = 0.01 * (1.0 - x * x) * (1.0 - y * y); } }
