/* A negation uses a mask that moves between a register and the constant pool. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-options "-O2" } */

typedef struct {
    float x, y;
} pair;

pair cross(float scale, const pair *with, pair *also)
{
    also->x = -also->y * scale;
    return (pair){-scale * with->y, __builtin_fabsf(scale * with->x)};
}
