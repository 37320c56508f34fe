/* A record is passed on the stack to a pure function, which changes its own copy. The store that
   passes the record again is deleted as a repeat. */
struct order { long item, count; short shelf; int paid; };
int settled;

__attribute__((noipa, pure)) int is_paid(const struct order *o) { return o->paid; }
int as_unpaid(struct order o) { o.paid = 0; return is_paid(&o); }
void settle(int number, struct order o) { if (o.paid == 1) settled = 1; }

int main(void)
{
    struct order o = {.paid = 1};
    int before = as_unpaid(o);
    settle(0, o);
    return !settled + before;
}
