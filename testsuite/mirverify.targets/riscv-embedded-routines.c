/* Frames made by the save routines, on a stack that is aligned to four bytes. */
/* { dg-do compile { target riscv64-*-* } } */
/* { dg-require-gcc 12 } */
/* { dg-options "-Os -g -march=rv32e -mabi=ilp32e -msave-restore" } */

int g(int);
int f(int x) { return x + g(x); }
int zero(int x) { g(x); return 0; }
