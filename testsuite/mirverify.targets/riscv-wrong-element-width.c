/* A vsetvli is damaged, so that it sets another element width. */
/* { dg-do compile { target riscv64-*-* } } */
/* { dg-require-gcc 16 } */
/* { dg-options "-O3 -march=rv64gcv" } */
/* { dg-inject vsetvl wrong-element-width } */
/* { dg-finding vsetvl vector-config } */

#include "riscv-wrong-policy.c"
