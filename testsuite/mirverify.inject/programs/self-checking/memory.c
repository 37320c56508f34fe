/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Pointers that meet, and callees and barriers that look at memory. */
#include "self-check.h"

struct node {
    int key, count;
    short tag, spare;
};

static int shared, seen;

KEPT static void observe(void)
{
    seen = shared;
    shared += 100;
}

KEPT static void bump(int *place)
{
    *place += 5;
}

KEPT int reload_across_store(int *p, int *q, int value)
{
    int before = *p;
    *q = value;
    return before * 3 + *p;
}

KEPT int store_store_load(int *p, int *q, int a, int b)
{
    *p = a;
    *q = b;
    return *p - a;
}

KEPT int reload_across_byte(int *p, unsigned char *bytes)
{
    int before = *p;
    bytes[1] = 0x55;
    return before != *p;
}

KEPT int global_and_pointer(int *p, int value)
{
    int before = shared;
    *p = value;
    return shared * 2 - before;
}

KEPT int fields(struct node *a, struct node *b, int step)
{
    int count = a->count;
    b->count = step;
    b->tag = (short)step;
    return a->count * 7 + count;
}

KEPT int publish(int *p, int value)
{
    *p = value;
    observe();
    return value + *p;
}

KEPT int publish_constant(void)
{
    shared = 9;
    observe();
    return seen;
}

KEPT int between_calls(int *p)
{
    observe();
    int first = *p;
    observe();
    int second = *p;
    observe();
    return first * 2 + second + *p;
}

KEPT int escaped_local(int start)
{
    int local[2] = {start, start + 1};
    bump(&local[0]);
    int first = local[0];
    local[1] = first;
    bump(&local[1]);
    return local[0] * 100 + local[1] + first;
}

KEPT int indexed_local(int i, int j)
{
    int table[4] = {2, 3, 5, 7};
    table[i] = 11;
    return table[j] + table[1] * table[3];
}

int main(void)
{
    int cell = 4;
    expect(reload_across_store(&cell, &cell, 9), 21);
    expect(store_store_load(&cell, &cell, 1, 6), 5);
    expect(reload_across_byte(&cell, (unsigned char *)&cell), 1);
    expect(global_and_pointer(&shared, 8), 16);
    struct node node = {1, 2, 3, 4};
    expect(fields(&node, &node, 5), 37);
    expect(node.key * 100 + node.tag * 10 + node.spare, 154);
    expect(publish(&shared, 3), 106);
    expect(seen, 3);
    expect(publish_constant(), 9);
    expect(between_calls(&shared), 1136);
    expect(escaped_local(1), 617);
    expect(indexed_local(3, 3), 44);
    expect(indexed_local(0, 2), 26);
    return failures != 0;
}
