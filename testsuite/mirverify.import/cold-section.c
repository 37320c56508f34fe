/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The cold section is known both from GCC's CFG and, once that is gone, from the note.
   { dg-do compile { target x86_64-*-* } }
   { dg-dump captures } */
__attribute__((cold)) void complain(void);

int checked(int x)
{
    if (x < 0)
        complain();
    return x * 3;
}

/* { dg-final { scan-mir bbro {^bb\d+: L\d+ cold} } }
   { dg-final { scan-mir final {^bb\d+: L\d+ cold} } }
   { dg-final { scan-mir final {jump_insn .*\[note crossing\]} } } */
