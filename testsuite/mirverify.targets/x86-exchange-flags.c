/* The comparison after a compare-and-swap is deleted, since the insn has set the flags. */
/* { dg-do compile { target x86_64-*-* i?86-*-* } } */

int claim(short *owner, short me)
{
    return __sync_val_compare_and_swap(owner, -1, me) == -1;
}
