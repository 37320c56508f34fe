/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Small functions that between them show what the C6X back end does to a schedule. */

int callee(int);

/* A software-pipelined loop, with split loads and multiplies. */
int dot(const int *a, const int *b, int n)
{
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}

/* Full packets, and a multiply whose result arrives late. */
int blend(int a, int b, int c, int d)
{
    return (a + b) * (c - d) + (a ^ c) + (b | d);
}

/* Opposite predicates in one packet. */
int select(int condition, int a, int b)
{
    return condition ? a + 1 : b - 1;
}

/* A direct call whose packet computes its argument, and an indirect one with a shadow. */
int calls(int x, int (*indirect)(int))
{
    return callee(x + 1) + indirect(x);
}

/* One branch issued in the shadow of another. */
int classify(const int *p, int limit)
{
    for (; *p; p++) {
        if (*p > limit)
            return callee(*p);
        if (*p < -limit)
            return -1;
    }
    return 0;
}
