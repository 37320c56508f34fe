/* The last step of the prologue goes into the delay slot of a call, and is described only after
   that call, so an unwinder in the callee finds the wrong frame. */
/* { dg-do compile { target sh4-*-* } } */
/* { dg-options "-O1 -g -fselective-scheduling2" } */
/* { dg-finding dwarf2 cfi-match "call frame address" } */

extern void start(const char *);
extern void many(int, int, int, int, int, int);

void ordered(void)
{
    start("now");
    many(1, 2, 3, 4, 5, 6);
    start("again");
}
