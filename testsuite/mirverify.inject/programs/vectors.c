/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Loops that a compiler can vectorise. It prints a digest of their results for several lengths. */
#include <stdio.h>

#define KEPT __attribute__((noipa))

enum { SIZE = 41 };

static int words[SIZE], others[2 * SIZE];
static short halves[SIZE];
static unsigned char bytes[SIZE], more_bytes[SIZE];
static float singles[SIZE];
static double doubles[SIZE];

KEPT void choose(int *restrict a, const short *restrict b, int n)
{
    for (int i = 0; i < n; i++)
        a[i] += b[i] > 3 ? b[i] : a[i];
}

KEPT int total(const short *a, int n)
{
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += a[i];
    return sum;
}

KEPT int largest(const int *a, int n)
{
    int most = -1000;
    for (int i = 0; i < n; i++)
        most = a[i] > most ? a[i] : most;
    return most;
}

KEPT void differences(int *restrict out, const int *restrict in, int n)
{
    for (int i = 0; i < n; i++)
        out[i] = in[2 * i] - in[2 * i + 1];
}

KEPT void look_up(short *restrict out, const int *restrict table, const unsigned char *at, int n)
{
    for (int i = 0; i < n; i++)
        out[i] = (short)(table[at[i] & 63] >> 2);
}

KEPT void average(unsigned char *restrict a, const unsigned char *restrict b, int n)
{
    for (int i = 0; i < n; i++)
        a[i] = (unsigned char)((a[i] + b[i] + 1) >> 1);
}

KEPT void scale(double *restrict out, const float *restrict in, double factor, int n)
{
    for (int i = 0; i < n; i++)
        out[i] = in[i] * factor - out[i];
}

KEPT void store_if_odd(float *restrict out, const int *restrict in, int n)
{
    for (int i = 0; i < n; i++)
        if (in[i] & 1)
            out[i] = (float)in[i];
}

KEPT void mirror(int *restrict out, const int *restrict in)
{
    for (int i = 0; i < 4; i++)
        out[i] = in[3 - i] * 5 + i;
}

__attribute__((noipa, optimize("O1"))) static unsigned digest(unsigned sum, const void *start,
                                                              size_t size)
{
    for (const unsigned char *at = start; size--; at++)
        sum = sum * 31 + *at;
    return sum;
}

#define DIGEST(array) (sum = digest(sum, array, sizeof(array)))

__attribute__((optimize("O1"))) int main(void)
{
    unsigned sum = 1;
    for (int i = 0; i < SIZE; i++) {
        others[i] = i * i * 37 - 9000, others[SIZE + i] = 77 - i * 13;
        words[i] = i * 7 - 50, halves[i] = (short)(i * 5 % 17 - 6);
        bytes[i] = (unsigned char)(i * 29), more_bytes[i] = (unsigned char)(i * 53 + 1);
    }
    for (int n = 1; n < SIZE; n += 6) {
        choose(words, halves, n), DIGEST(words);
        sum += (unsigned)total(halves, n) * 3 + (unsigned)largest(words, n);
        store_if_odd(singles, words, n), DIGEST(singles);
        differences(words, others, n), DIGEST(words);
        average(bytes, more_bytes, n), DIGEST(bytes);
        look_up(halves, others, bytes, n), DIGEST(halves);
        scale(doubles, singles, 1.5, n), DIGEST(doubles);
        mirror(words, others + n), DIGEST(words);
    }
    printf("%u\n", sum);
    return 0;
}
