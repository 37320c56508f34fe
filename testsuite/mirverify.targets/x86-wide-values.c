/* Values that are wider than a word, and that a split or the x87 stack pass takes apart. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-options "-O1 -fno-dce -fno-tree-ter -ftrivial-auto-var-init=zero" } */
/* { dg-require-gcc 12 } */

/* Its copy is two volatile loads of 16 bytes, which overlap. */
struct odd {
    char bytes[26];
};

void copy(struct odd *to, volatile struct odd *from)
{
    *to = *from;
}

/* The pattern tests for overflow in a mode of over 128 bits. */
int overflowed;

__int128 difference(__int128 a, __int128 b)
{
    __int128 result;
    overflowed = __builtin_sub_overflow(a, b, &result);
    return result;
}

/* Half of the result is left in a register that was loaded with a float. */
_Complex long double kept;

_Complex long double zero(void)
{
    kept = 0;
    return kept;
}
