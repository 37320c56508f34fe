/* The frame and the room for a call's arguments are made by one insn, and the unwind directives
   count the arguments twice. */
/* { dg-do compile { target m68k-*-* } } */
/* { dg-options "-O2 -fasynchronous-unwind-tables" } */
/* { dg-finding dwarf2 cfi-match "16 bytes too high" } */

struct quad {
    int a, b, c, d;
};

extern int take(struct quad);
extern struct quad kept;

int pass(void)
{
    struct quad copy = kept;
    copy.a++;
    return take(copy) + 1;
}
