/* Around a pure call, a register is saved by writing it back to the variable that already holds its value. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-options "-O2" } */

#include <string.h>
int get(const char **, int), put(long, const char *, size_t), step(long);
long f(long a, long b, long c, long d, long e)
{
    const char *name;
    long n = 0;
    if (get(&name, a)) return -1;
    if (a > 5) n = step(a) + step(b);
    n += step(n);
    n += put(n, name, strlen(name));
    n += step(b) + step(c) + step(d) + step(e);
    return put(n, name, 1) + a + b + c + d + e + n;
}
