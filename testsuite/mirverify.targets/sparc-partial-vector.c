/* Half of a vector is set, and a shuffle reads both of its registers. */
/* { dg-do compile { target sparc64-*-* } } */
/* { dg-options "-O1 -mcpu=ultrasparc3" } */

typedef short quad __attribute__((vector_size(8)));

quad spread(short value)
{
    return (quad){value, value, value, value};
}
