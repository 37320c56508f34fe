/* r6 is both an argument and a saved register, and the protector reads the thread pointer. */
/* { dg-do compile { target s390x-*-* } } */
/* { dg-options "-O2 -march=z13 -fstack-protector-strong" } */

void fill(char *, long);

long read_into(long a, long b, long c, long d, long fifth)
{
    char buffer[40];
    fill(buffer, a + b + c + d);
    if (buffer[0])
        fill(buffer, fifth);
    return buffer[fifth];
}

void check(long a, long b, long c, char *d, long fifth)
{
    char buffer[40];
    for (long i = a; i < b; i++)
        fill(buffer, c + d[fifth]);
}
