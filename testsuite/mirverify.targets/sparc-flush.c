/* A stored value is forwarded across the flush of a trampoline. */
/* { dg-do compile { target sparc64-*-* } } */
/* { dg-options "-Og" } */

void visit(long, long (*)(void));

void offer(long value)
{
    long get(void)
    {
        return value;
    }
    visit(value, get);
}
