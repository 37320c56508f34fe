/* { dg-do compile { target i?86-*-* } } */
/* { dg-options "-O2 -fPIC" } */
/* { dg-undecided "the source reaches outside a variable" } */
/* { dg-verdict only-tested } */
/* { dg-undecided "the source breaks the aliasing rules" } */

/* A parameter of no size has an address in a frame of no size. */
struct empty {
    char none[0];
};

extern void note(void *, int);

void address(struct empty nothing)
{
    note(&nothing, 1);
    note(0, 2);
}

/* Each shift is split into a branch, and only a count of 32 takes both. */
extern void wide(unsigned long long);

__attribute__((optimize("Og"))) void rotate(unsigned long long value, int count, char *flag)
{
    unsigned long long turned = value >> count | value << (-count & 63);
    if (*flag)
        wide(turned);
}

/* The source overwrites a float through another type, so the load may go first. */
struct six {
    double cells[6];
};

__attribute__((optimize("Os"))) float punned(float *table, const struct six *from)
{
    *(struct six *)(table + 2) = *from;
    return table[9] * 4096;
}

/* Nothing is kept up for an operand with no constraint. */
void unconstrained(long **rows, int a, int b, int c, int d)
{
    for (int x, y; a < b; a++)
        __asm__ volatile(""
                         : "=&c"(x), "=&D"(y)
                         : "a"(c), "d"(d), "b"(b), "S"(a), ""((*rows)[a] + (a & 255))
                         : "memory");
}
