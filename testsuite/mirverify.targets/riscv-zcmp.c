/* Frames made by cm.push, and released by cm.popret and cm.popretz. */
/* { dg-do compile { target riscv64-*-* } } */
/* { dg-require-gcc 14 } */
/* { dg-options "-Os -march=rv32imac_zcmp -mabi=ilp32" } */

int g(int);
int f(int x) { return x + g(x); }
int zero(int x) { g(x); return 0; }
