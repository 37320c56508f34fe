/* A splitter turns a 32-bit shift into bext, which reads one more bit of a count that is in range. */
/* { dg-do compile { target riscv64-*-* } } */
/* { dg-require-gcc 16 } */
/* { dg-options "-O2 -march=rv64gc_zbs" } */
/* { dg-undecided "no input was found that shows the difference" } */

int is_clear(int bits, int at)
{
    return (bits & (1 << at)) == 0;
}
