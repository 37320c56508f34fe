/* On RV32, a double is moved between a floating register and two integer ones. */
/* { dg-do compile { target riscv64-*-* } } */
/* { dg-require-gcc 16 } */
/* { dg-options "-O2 -march=rv32gc_zfa -mabi=ilp32" } */

double twice(double x)
{
    return x + x;
}
