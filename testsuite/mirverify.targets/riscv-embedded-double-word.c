/* RV32E's stack is aligned to 4 bytes, and holds a parameter that is said to be aligned to 8. */
/* { dg-do compile { target riscv64-*-* } } */
/* { dg-options "-O0 -march=rv32e -mabi=ilp32e" } */

long long scaled(char *name, long long value, double factor, int count)
{
    return name[count] + value * factor;
}
