/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Code for size pushes junk, and calls routines that save and restore. */
/* { dg-plugin disable=value } */
/* { dg-options "-Os -fexceptions" } */
/* { dg-additional-options "-fPIC" { target *-*-linux* } } */
#include "frames.h"
