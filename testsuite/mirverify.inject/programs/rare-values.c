/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Ordinary routines, run on inputs that include the one value for which the injector's rare faults
   show. The program prints every result. */
int printf(const char *, ...);

#define KEPT __attribute__((noipa))
#define RARE 0x5bd1e995U

struct packet {
    unsigned length, sequence, checksum;
    const struct packet *next;
};

static unsigned last_seen;

KEPT static void show(unsigned value)
{
    printf("%x\n", value);
}

KEPT static unsigned average(unsigned first, unsigned second)
{
    return (first & second) + ((first ^ second) >> 1);
}

KEPT static unsigned clamp(unsigned value, unsigned low, unsigned high)
{
    return value < low ? low : value > high ? high : value;
}

KEPT static unsigned scramble(unsigned state)
{
    state ^= state << 13;
    state ^= state >> 17;
    return state ^ state << 5;
}

KEPT static unsigned checksum(const unsigned *words, const unsigned *end)
{
    unsigned sum = 1;
    while (words < end)
        sum = (sum << 1 | sum >> 31) + *words++;
    return sum;
}

KEPT static void copy_swapped(unsigned *to, const unsigned *from, const unsigned *end)
{
    while (from < end)
        *to++ = __builtin_bswap32(*from++);
}

KEPT static unsigned total_length(const struct packet *each)
{
    unsigned total = 0;
    for (; each; each = each->next)
        total += each->length;
    return total;
}

KEPT static void acknowledge(struct packet *reply, const struct packet *request)
{
    reply->sequence = request->sequence + request->length;
    reply->checksum = ~request->checksum;
}

KEPT static void report_change(unsigned value)
{
    if (value != last_seen)
        show(value - last_seen);
    last_seen = value;
}

KEPT static unsigned apply(char operation, unsigned left, unsigned right)
{
    switch (operation) {
    case '+':
        return left + right;
    case '-':
        return left - right;
    case '|':
        return left | right;
    default:
        return left;
    }
}

int main(void)
{
    unsigned words[] = {7, RARE, 0x1000, RARE, 2};
    unsigned swapped[5];
    struct packet last = {RARE, RARE, RARE, 0};
    struct packet first = {12, 1, 2, &last};
    show(average(RARE, 3));
    show(average(3, RARE));
    show(clamp(RARE, 0, ~0U));
    show(clamp(0, RARE, ~0U));
    show(clamp(~0U, 0, RARE));
    show(scramble(RARE));
    show(checksum(words, words + 5));
    copy_swapped(swapped, words, words + 5);
    show(checksum(swapped, swapped + 5));
    show(total_length(&first));
    acknowledge(&first, &last);
    show(first.sequence);
    show(first.checksum);
    report_change(RARE);
    report_change(5);
    show(apply('+', RARE, 2));
    show(apply('-', 2, RARE));
    return 0;
}
