/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Code for size pushes junk, and calls routines that save and restore. */
/* { dg-plugin disable=value } */
/* { dg-options "-Os -fexceptions" } */
/* { dg-additional-options "-fPIC" { target *-*-linux* } } */
/* C6X has the bug of c6x-undescribed-saves.c at -Os. */
/* { dg-additional-options "-O2" { target tic6x-*-* } } */
/* { dg-skipped "the alignment of the stack is not known" alpha } */
/* { dg-skipped "the place of a stack slot cannot be worked out" alpha } */
#include "frames.h"
