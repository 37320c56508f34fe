/* A frame over the limit gets a prologue that only traps. */
/* { dg-do compile { target s390x-*-* } } */
/* { dg-options "-O2 -mstack-size=64 -mstack-guard=32" } */

extern void fill(char *);

void spacious(void)
{
    char room[200];
    fill(room);
} /* { dg-warning "unconditional trap" } */
