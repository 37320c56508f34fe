/* A loop's bound is off by one, which puts the versions of the nest too far out of step to replay. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-inject bbro wrong-strictness seed=1 } */
/* { dg-finding bbro branch } */
/* { dg-require-gcc 12 12 } */

extern void fail(void) __attribute__((noreturn));

void audit(const unsigned *cells)
{
    for (unsigned row = 0; row < 300; row++) {
        unsigned wanted = row < 40 ? 5 : row > 200 ? 9 : 2 + (row >= 100 && row < 130);
        if (cells[row] != wanted)
            fail();
    }
}
