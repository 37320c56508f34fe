/* A move from memory to the same memory is deleted as idle, though it is volatile. */
/* { dg-do compile { target m68k-*-* } } */
/* { dg-finding postreload volatile } */

struct triple {
    int a, b, c;
};

void rewrite(volatile struct triple *device)
{
    *device = *device;
}
