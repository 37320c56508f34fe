/* A local is read back past stores to what malloc returns, with no points-to sets. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-require-compiler x86-64 } */
/* { dg-options "-Og" } */
/* { dg-undecided "the difference needs an overlap" } */

struct link {
    void *next, *item;
};

void walk(struct link **);

void *prepend(void *item)
{
    struct link *head = __builtin_malloc(sizeof *head);
    head->item = item;
    head->next = 0;
    void *first = head;
    walk(&head);
    return first;
}
