/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A call that can throw ends its block, with an edge to its landing pad, until emission.
   { dg-dump captures } */
void work(int);
void tidy() noexcept;

struct guard {
    ~guard() { tidy(); }
};

void run(int x)
{
    guard g;
    work(x);
}

/* { dg-final { scan-mir before-reload {call_insn .*may-throw} } }
   { dg-final { scan-mir final {^  successors fallthrough bb\d+, exception bb\d+$} } }
   { dg-final { scan-mir final {^exception-data } } } */
