/* The far end of a large frame is read through a register of its own, and the scheduler moves that
   load past the release of the frame. */
/* { dg-do compile { target s390x-*-* } } */
/* { dg-options "-O2 -march=z15" } */
/* { dg-finding sched2 frame-bounds "loads from" } */

typedef int lanes __attribute__((vector_size(16)));

extern void fill(lanes *);

lanes last_row(void)
{
    lanes rows[3000];
    fill(rows);
    return rows[2999];
}
