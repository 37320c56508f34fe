/* The carry of a double-word sum is found by comparing it with either addend. The allocator may
   swap the addends, and a split goes word by word. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-options "-O2 -fno-tree-ter" } */
/* { dg-verdict only-tested } */
typedef unsigned __int128 wide;

int carried;

wide sum(wide a, wide b)
{
    wide result;
    carried = __builtin_add_overflow(a, b, &result);
    return result;
}

wide advance(wide a)
{
    wide result;
    carried = __builtin_add_overflow(a, (wide)12345 << 64 | 678, &result);
    return result;
}

wide difference(wide a, wide b)
{
    wide result;
    carried = __builtin_sub_overflow(a, b, &result);
    return result;
}
