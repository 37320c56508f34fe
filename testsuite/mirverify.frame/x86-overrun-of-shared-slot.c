/* The source stores past the end of a variable. Two variables share that slot, so the store names
   neither, and it lands on a saved register. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-options "-O2 -Wno-array-bounds -Wno-stringop-overflow" } */

struct record {
    long count, items[1];
};

extern void consume(struct record *);

void overrun(struct record *other)
{
    {
        struct record first = {1, {2}};
        consume(&first);
    }
    {
        struct record second = {3, {4}};
        second.items[2] = 5;
        consume(&second);
    }
    consume(other);
}
