/* A stored value is forwarded across a relaxed atomic load. */
/* { dg-do compile { target aarch64-*-* } } */
/* { dg-options "-O1" } */

long flag, count;

long poll(void)
{
    count = 3;
    long seen = __atomic_load_n(&flag, __ATOMIC_RELAXED);
    return seen + count++;
}
