/* The return that pops a frame is described in 32 bits, though pointers have 64. */
/* { dg-do compile { target mips*-*-* } } */
/* { dg-options "-O1 -mabi=64 -mmicromips" } */

extern int measure(void);

int twice(void)
{
    return 2 * measure();
}
