/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Code for size pushes junk, and calls routines that save and restore. */
/* { dg-plugin disable=value } */
/* { dg-options "-Os -fexceptions" } */
/* { dg-additional-options "-fPIC" { target *-*-linux* } } */
/* C6X has the bug of c6x-undescribed-saves.c at -Os. */
/* { dg-additional-options "-O2" { target tic6x-*-* } } */
#include "frames.h"
