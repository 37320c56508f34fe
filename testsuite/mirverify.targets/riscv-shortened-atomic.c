/* The address of an atomic operation is shortened, but not that of its duplicate operand. */
/* { dg-do compile { target riscv64-*-* } } */
/* { dg-options "-Os" } */

void bump(void)
{
    _Atomic int counts[4];
    counts[0]++;
    counts[1]++;
    counts[2]++;
    counts[3]++;
}
