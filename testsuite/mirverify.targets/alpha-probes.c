/* A large frame is probed by a loop, which is one insn that hides what it does to its pointer. */
/* { dg-do compile { target alpha-*-* } } */

extern void fill(char *);

void large(void)
{
    char room[120000];
    fill(room);
}
