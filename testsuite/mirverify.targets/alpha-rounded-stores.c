/* Unaligned stores round their addresses, and a pass drops that where it knows the alignment. */
/* { dg-do compile { target alpha-*-* } } */
/* { dg-undecided "the capture lacks a fact|the pass rewrites an opaque operation" } */

extern void use(char *, char *);

void clear(void)
{
    char first[30], second[30];
    use(first, second);
    __builtin_memset(first + 10, 0, 10);
    __builtin_memset(second + 10, 0, 10);
    use(first, second);
}
