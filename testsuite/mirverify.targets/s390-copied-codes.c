/* A splitter tests a copy of the condition codes by shifting it. */
/* { dg-do compile { target s390x-*-* } } */
/* { dg-options "-O2 -march=z900" } */
/* { dg-undecided "the pass rewrites an opaque operation" } */

int swapped(long *word, long *old)
{
    return __atomic_compare_exchange_n(word, old, 1, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
}
