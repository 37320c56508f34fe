/* Switching SME's streaming mode adds labels whose use counts GCC leaves at 0. */
/* { dg-do compile { target aarch64-*-* } } */
/* { dg-options "-O2 -march=armv9-a+sme" } */
/* { dg-require-gcc 14 } */

void normal(void);
void f(void) __arm_streaming_compatible { normal(); normal(); }
