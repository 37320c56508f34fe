/* GCC 16 makes one rotation in memory of two volatile loads and a store.
   { dg-do compile { target x86_64-*-* } }
   { dg-require-compiler conda-16.2.0 x86-64-16 }
   { dg-finding combine volatile "volatile load" } */
volatile unsigned long ticket;

void turn(void)
{
    ticket = ticket >> 1 | ticket << 63;
}
