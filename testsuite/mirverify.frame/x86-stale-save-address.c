/* The saves of SSE registers are described from the stack pointer, which then moves to make a frame
   of over 2 GiB. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-options "-O2 -mstackrealign" } */
/* { dg-require-gcc 12 } */
/* { dg-finding dwarf2 cfi-match } */

extern void fill(char *);

__attribute__((ms_abi)) void huge(void)
{
    char room[3000000000];
    fill(room);
}
