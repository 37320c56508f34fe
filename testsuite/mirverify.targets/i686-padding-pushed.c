/* Below a realigned frame, the padding of arguments is allocated by pushing a dead register. */
/* { dg-do compile { target i?86-*-* } } */
/* { dg-options "-Os" } */

void fill(int *, int);

int aligned_local(int value)
{
    int cells[8] __attribute__((aligned(32)));
    cells[0] = value * 3;
    fill(cells, 1);
    return cells[1];
}
