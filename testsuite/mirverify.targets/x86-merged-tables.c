/* Two copies of one switch are merged, and their jump tables with them. */
/* { dg-do compile { target i?86-*-* x86_64-*-* } } */
/* { dg-options "-Os -fno-pie" } */

extern int a(void), b(void), c(void), d(void), e(void), f(void);

#define DISPATCH(kind) \
    switch (kind) { \
    case 0: goto first; \
    case 1: goto second; \
    case 2: goto third; \
    case 3: goto fourth; \
    case 4: goto fifth; \
    case 5: goto sixth; \
    default: return 0; \
    }

int dispatch(unsigned kind, int twice)
{
    if (twice) {
        __asm__ volatile("# one" : "+r"(kind));
        DISPATCH(kind)
    }
    __asm__ volatile("# other" : "+r"(kind));
    DISPATCH(kind)
first:
    return a();
second:
    return b();
third:
    return c();
fourth:
    return d();
fifth:
    return e();
sixth:
    return f();
}
