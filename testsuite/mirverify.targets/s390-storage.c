/* Storage-to-storage moves that overlap, fields that reach past their first byte, and one volatile
   load that a pattern spells twice. */
/* { dg-do compile { target s390x-*-* } } */
/* { dg-options "-O2 -march=z10" } */

void spread(char *to, char byte)
{
    __builtin_memset(to, byte, 24);
}

struct __attribute__((packed)) record {
    char tag;
    unsigned kind : 12, length : 20;
};

int kind_of(struct record *record)
{
    return record->kind;
}

extern void report(int);

void poll(volatile int *status, int *last)
{
    int now = *status;
    if (now < 0)
        *last = now;
}
