/* Loads and stores through pointers that may meet, and to globals, structures and local arrays. */
struct point { int x, y; short weight; unsigned char tag, flags; };
struct bits { unsigned low : 3, middle : 9; int high : 12; };
struct node { struct node *next; long value; };

int counter, table[16];
long total;
static const unsigned char squares[8] = {0, 1, 4, 9, 16, 25, 36, 49};

int load_between_stores(int *p, int *q, int v)
{
    *p = v;
    int first = *q;
    *q = first + 3;
    return first * 5 + *p;
}

void exchange(long *p, long *q, long *r)
{
    long kept = *p;
    *p = *q;
    *q = *r;
    *r = kept;
}

int mixed_widths(unsigned char *bytes, short *halves, int *words)
{
    words[0] = 0x01020304;
    bytes[1] = (unsigned char)halves[0];
    halves[1] = (short)(bytes[2] + 1);
    return words[0] + bytes[3] - halves[0];
}

void move_point(struct point *to, const struct point *from, int step)
{
    to->x = from->x + step;
    to->y = from->y - step;
    to->weight = (short)(from->weight * 3);
    to->tag = from->flags;
    to->flags |= 4;
}

int set_fields(struct bits *b, unsigned v)
{
    b->middle = v;
    b->low++;
    return b->high + b->middle;
}

int store_if_positive(int *p, int *q, int c)
{
    if (c > 0)
        *p = c;
    else if (c < -5)
        *q += 1;
    return *q;
}

long guarded_load(struct node *n, long otherwise)
{
    if (n && n->next)
        return n->next->value + n->value;
    return otherwise;
}

int globals(int *p, unsigned i)
{
    counter++;
    table[i & 15] = *p;
    total += counter;
    return table[3] + squares[i & 7];
}

int local_array(int a, int b, unsigned i)
{
    int cells[4] = {a, b, a + b, 7};
    cells[i & 3] += 2;
    return cells[i >> 2 & 3] - cells[1];
}

void push_node(struct node **head, struct node *n, long v)
{
    n->value = v;
    n->next = *head;
    *head = n;
}
