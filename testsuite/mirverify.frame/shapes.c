/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Every kind of frame is followed to its exits, with no finding and nothing skipped. */
/* { dg-plugin disable=value } */
/* { dg-options "-O2 -fexceptions -fasynchronous-unwind-tables" } */
/* { dg-skipped "the alignment of the stack is not known" alpha } */
/* { dg-skipped "the place of a stack slot cannot be worked out" alpha } */
#include "frames.h"
