/* The source writes beyond a local through a pointer, onto whatever the prologue has saved there. */
/* { dg-options "-O3 -fno-tree-vectorize" } */
/* { dg-skipped "the alignment of the stack is not known" alpha } */

struct list {
    int count;
    short items[0];
};

void show(void *, ...);

static void fill(struct list *list)
{
    for (int i = 0; i < 5; i++)
        list->items[i] = i;
}

void overrun(unsigned size)
{
    {
        struct list first;
        show(&first);
    }
    {
        char room[8];
        fill((struct list *)room);
        show(room);
    }
    char more[size];
    show(more);
}
