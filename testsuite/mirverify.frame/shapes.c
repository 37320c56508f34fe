/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Every kind of frame is followed to its exits, with no finding and nothing skipped. */
/* { dg-plugin disable=value } */
/* { dg-options "-O2 -fexceptions -fasynchronous-unwind-tables" } */
#include "frames.h"
