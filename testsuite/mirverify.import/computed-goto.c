/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A computed goto may reach every label whose address is taken, also once GCC has no CFG.
   { dg-dump captures } */
void first(void), second(void);

void dispatch(const unsigned char *code)
{
    static void *const labels[] = {&&one, &&two, &&done};
    goto *labels[*code++];
one:
    first();
    goto *labels[*code++];
two:
    second();
    goto *labels[*code++];
done:;
}

/* { dg-final { scan-mir final {^  successors branch bb\d+, branch bb\d+, branch bb\d+$} } }
   { dg-final { scan-mir final {^bb\d+: L\d+ .*address-taken} } } */
