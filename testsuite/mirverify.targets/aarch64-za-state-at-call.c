/* The switch that turns ZA off before a call changes the register that stands for its state. */
/* { dg-do compile { target aarch64-*-* } } */
/* { dg-options "-O2 -march=armv9-a+sme -fstack-protector-all" } */
/* { dg-require-gcc 14 } */
/* { dg-undecided "opaque operation" } */

void keep(void) __arm_inout("za") {}
