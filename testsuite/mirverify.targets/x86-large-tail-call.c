/* In the large model a call is said to use r15, which the epilogue of a tail call restores. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-options "-O2 -fPIC -mcmodel=large" } */

int next(int);

int hand_over(int value)
{
    return next(value + 1);
}
