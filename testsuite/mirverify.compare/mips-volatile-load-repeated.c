/* GCC 12 splits the load of a double word, and puts its source in the copy that follows. */
/* { dg-do compile { target mipsel-*-* } } */
/* { dg-options "-O1" } */
/* { dg-finding split2 volatile "adds a volatile load" } */

volatile long long counter;

void compare(long long, long long);

void read_once(void)
{
    long long seen = counter;
    compare(seen, seen);
}
