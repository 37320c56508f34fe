/* A peephole emits the atomic insn again, unchanged, with a new UID. That can still be decided. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-require-gcc 12 } */

int stays_clear(long *word, long bits)
{
    return __atomic_or_fetch(word, bits, __ATOMIC_RELEASE) == 0;
}
