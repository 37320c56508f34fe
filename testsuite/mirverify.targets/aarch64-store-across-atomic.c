/* A store that is overwritten is deleted, though an atomic store lies in between. */
/* { dg-do compile { target aarch64-*-* } } */
/* { dg-options "-O1" } */

char flag, count;

void publish(void)
{
    count = 0;
    __atomic_store_n(&flag, 1, __ATOMIC_RELAXED);
    count++;
}
