/* Valid source that uses undefined values is checked to the end, though the insns that read them
   have no source location. */
/* { dg-options "-O2" } */

extern volatile char port;
extern void work(void);

/* The loop optimiser works out the last address from the unset pointer, and that sum is split. */
void drain(int limit)
{
    char *to;
    for (int round = 0; round < 4; round++) {
        for (int i = 0; i < 200; i++) {
            if (limit-- == 0)
                return;
            *to++ = port;
        }
    }
}

/* A move of half the undefined result loses its location in a delay slot. */
double nothing(void)
{
    work();
}
