/* A small variable is addressed from the global pointer. */
/* { dg-do compile { target mipsel-*-* } } */
/* { dg-options "-O2 -G4 -mexplicit-relocs -mno-abicalls -fno-pie" } */

static volatile int level;

int current(void)
{
    return level;
}
