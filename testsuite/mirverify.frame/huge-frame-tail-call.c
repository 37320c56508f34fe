/* A frame of over 2 GiB is released through a temporary register. Before a tail call GCC takes rbp
   for that, though it has not saved it. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-finding pro_and_epilogue callee-saved "bp" } */

extern void fill(char *);
extern int next(void);

int spacious(void)
{
    {
        char room[0x80000000UL];
        fill(room);
    }
    return next();
}
