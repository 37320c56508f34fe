/* The inlined memcpy overruns its array only on a path that needs n >= 64 and n <= 13. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-options "-O2 -fno-omit-frame-pointer" } */

#include <string.h>
int mix(void *, void *, long, void *, size_t *);
int f(void *state, int mode, size_t size, const char *p, size_t n, const char *q, size_t extra)
{
    unsigned char one[16], two[16], three[16], rest = 15 - n;
    size_t done;
    if (extra >= 0xff00) return -1;
    if (n < 7 || n > 13) return -1;
    one[0] = (extra > 0) << 6;
    memcpy(one + 1, p, n);
    for (unsigned char i = 0; i < rest; i++) size >>= 8;
    for (int i = 0; i < 16; i++) two[i] = one[i];
    if (mix(state, two, 16, two, &done)) return -2;
    if (extra) {
        memcpy(one + 2, q, size < 14 ? size : 14);
        for (int i = 0; i < 16; i++) two[i] ^= one[i];
        if (mix(state, two, 16, two, &done)) return -3;
    }
    memcpy(three + 1, p, n);
    memset(three + 1 + n, 0, rest);
    return mix(state, three, 16, one, &done) + mode;
}
