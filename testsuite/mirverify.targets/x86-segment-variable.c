/* If-conversion speculates a load of a variable that lives in a segment. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-options "-O2 -fno-pie" } */

extern int __seg_gs this_node;

int node_of(int node)
{
    return node == -1 ? this_node : node;
}
