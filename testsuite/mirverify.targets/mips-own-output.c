/* The pattern of an atomic addition names its own result among its inputs. */
/* { dg-do compile { target mips*-*-* } } */
/* { dg-options "-O3 -fnon-call-exceptions -march=mips2 -mno-abicalls -fno-pie" } */
/* { dg-undecided "the pass rewrites an opaque operation" } */

volatile signed char tickets;
volatile short turns;

void take(void)
{
    tickets = __sync_fetch_and_add(&tickets, 1);
    turns = __sync_fetch_and_add(&turns, 2);
}
