/* Neighbouring moves between memory are merged into one. */
/* { dg-do compile { target s390x-*-* } } */
/* { dg-options "-O2 -fno-strict-aliasing" } */

struct block {
    long words[8];
};

void copy(struct block *to, const struct block *from, struct block *other)
{
    *to = *from;
    __builtin_memcpy(other->words, from->words, 16);
    __builtin_memcpy(other->words + 2, from->words + 2, 24);
}
