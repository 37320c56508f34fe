/* An access through a pointer leaves the frame. That shows only once there is dataflow, which is
   after the insn is first imported.
   { dg-do compile { target x86_64-*-* } }
   { dg-options "-O0 -w" }
   { dg-plugin from=expand disable=value }
   { dg-dump captures } */
struct record {
    long within[5], beyond;
};

void take(long *);

void overrun(long value)
{
    long pair[2];
    register struct record *pointer = (struct record *)pair;
    pointer->beyond = value;
    take(pair);
}

/* { dg-final { scan-mir-not expand { outside} } }
   { dg-final { scan-mir before-reload { outside} } } */
