/* An address is built from its page, and a large frame is probed in a loop. */
/* { dg-do compile { target loongarch64-*-* } } */
/* { dg-options "-O2 -fstack-clash-protection" } */

static int table[64];
void fill(char *);

int look_up(int index)
{
    char buffer[1 << 20];
    fill(buffer);
    table[index] = buffer[index];
    return table[index + 1];
}
