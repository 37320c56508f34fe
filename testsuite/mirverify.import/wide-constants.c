/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Floating constants are the target's bits, lowest word first whatever its byte order.
   { dg-options "-O0" }
   { dg-dump captures } */
void take(double);

void give(void)
{
    take(1.0 + 0x1p-52);
}

/* { dg-final { scan-mir before-reload {4607182418800017409|1072693248} } } */
