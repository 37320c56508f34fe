/* The split of an addition of the negated T bit leaves a copy of T onto itself, which matches no
   pattern. With -fschedule-insns -fno-dce it reaches the scheduler, and GCC stops there. */
/* { dg-do compile { target sh4-*-* } } */
/* { dg-options "-O1" } */
/* { dg-finding split1 insn-recog "matches no pattern" } */

int counted(int a, int b)
{
    if ((a | b) & 255)
        a++;
    return a;
}
