/* The source copies more than a variable holds. The first store of the inline copy starts in the
   variable, and ends on a saved register. GCC 16 also has a loop whose first turn does so. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-options "-O2 -minline-all-stringops -Wno-stringop-overflow" } */

extern void consume(char *, const char *);

void copy_too_much(const char *from, unsigned long count)
{
    char small[5];
    consume(small, from);
    __builtin_memcpy(small, from, (count & 63) + 8);
    consume(small, from);
}
