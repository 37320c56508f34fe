/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The reload of a frame address keeps the code of a pattern that matches only during reload.
   { dg-do compile { target sh*-*-* } }
   { dg-options "-Os" } */
struct node {
    struct node *next;
    int value;
};

void walk(struct node *);

void build(void)
{
    struct node nodes[40];
    nodes[0].next = &nodes[1];
    nodes[0].value = 1;
    nodes[39].next = nodes;
    walk(nodes);
}
