/* The prologue of a nested, locally streaming function asks for the vector length by a call
   whose pattern clobbers x18, which holds the static chain.
   { dg-do compile { target aarch64-*-* } }
   { dg-options "-O2 -march=armv8-a+sme" }
   { dg-require-compiler aarch64-16 }
   { dg-finding late_pro_and_epilogue store "x18" } */
void visit(void (*)(void));
void tick(void) __arm_streaming;

int count(int start)
{
    __arm_locally_streaming void step(void)
    {
        start++;
        tick();
    }
    visit(step);
    return start;
}
