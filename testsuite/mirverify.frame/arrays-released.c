/* The stack pointer is restored after a variable array, from a register or from a spill slot. */
/* { dg-do compile } */
/* { dg-options "-O2 -fstack-protector-strong" } */

void use(float *, float *, int);

void decode(int count, int size, int more)
{
    float outer[size];
    for (int i = 0; i < count; i++) {
        float inner[size + i];
        use(outer, inner, more);
        if (more > i) {
            float third[more];
            use(inner, third, count);
        }
    }
    use(outer, outer, size);
}
