/* A volatile load is put under the second branch's condition, and then moved above the first. */
/* { dg-do compile { target tic6x-*-* } } */
/* { dg-options "-O2 -march=c674x" } */
/* { dg-finding mach volatile "adds a volatile load" } */

extern volatile int device;
extern int other(int);

int poll(int count, unsigned limit)
{
    if (__builtin_expect(count < 0, 0))
        return other(1);
    if (__builtin_expect((unsigned)count >= limit, 0))
        return other(2);
    if (device)
        return other(3);
    return count;
}
