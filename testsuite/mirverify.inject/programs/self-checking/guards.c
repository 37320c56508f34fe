/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Accesses and divisions that are safe only behind their tests, and data between guard pages. */
#include <sys/mman.h>

#include "self-check.h"

/* A multiple of every target's page size. */
enum { PAGE = 1 << 16 };

KEPT int load_if_present(const int *p, int fallback)
{
    return p ? *p + 1 : fallback;
}

KEPT void copy_if_present(int *to, const int *from)
{
    if (from)
        *to = *from;
}

KEPT void mix_if_below(long *total, const long *value, const long *limit)
{
    if (value < limit)
        *total ^= *value;
}

KEPT long load_in_bounds(const long *values, long index, long count)
{
    if (index < count)
        return values[index] * 3;
    return count;
}

KEPT void store_if_wanted(int *p, int wanted, int value)
{
    if (wanted)
        *p = value;
}

KEPT void raise_to(int *p, int least)
{
    if (*p < least)
        *p = least;
}

KEPT int quotient(int a, int b, int fallback)
{
    if (b == 0)
        return fallback;
    return a / b;
}

KEPT void remainder_into(unsigned long *out, unsigned long a, unsigned long b)
{
    if (b)
        *out = a % b;
}

KEPT int sum(const int *values, int count)
{
    int total = 0;
    for (int i = 0; i < count; i++)
        total += values[i];
    return total;
}

KEPT int first_word(const int *p)
{
    return *p;
}

KEPT void copy_half(short *to, const short *from)
{
    *to = *from;
}

KEPT void copy_byte(char *to, const char *from)
{
    *to = *from;
}

int main(void)
{
    char *area = mmap(0, 3 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (area == MAP_FAILED || mprotect(area + PAGE, PAGE, PROT_READ | PROT_WRITE))
        return 2;
    int *start = (int *)(area + PAGE), *end = (int *)(area + 2 * PAGE);
    start[0] = 3;
    end[-1] = 7;
    end[-2] = 5;
    expect(load_if_present(0, 4) + load_if_present(end - 1, 4), 12);
    expect(load_in_bounds((long *)end - 9, 9, 9) + load_in_bounds((long *)end - 9, 0, 9), 9);
    copy_if_present(start, 0);
    copy_if_present(start, start);
    mix_if_below((long *)start, (long *)end, (long *)end);
    store_if_wanted(end, 0, 1);
    store_if_wanted(end - 2, 1, 6);
    raise_to(end - 1, 2);
    raise_to(start, 4);
    expect(sum(end - 2, 2) + sum(end, 0) + sum(start, 1), 17);
    expect(first_word(end - 1) * first_word(start), 28);
    expect(quotient(9, 0, 1) + quotient(9, 2, 1), 5);
    unsigned long rest = 8;
    remainder_into(&rest, 9, 0);
    remainder_into(&rest, rest, 5);
    expect((long)rest, 3);
    copy_half((short *)start, (short *)end - 1);
    copy_half((short *)end - 1, (short *)start);
    copy_byte((char *)start, (char *)end - 1);
    copy_byte((char *)end - 1, (char *)start);
    return failures != 0;
}
