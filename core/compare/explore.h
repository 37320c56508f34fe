/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Drives a walk: advances both versions, and hands each pair of stops to what deals with it. */
#ifndef MIR_COMPARE_EXPLORE_H
#define MIR_COMPARE_EXPLORE_H

#include "core/compare/walk.h"

/* Follows every path until it ends or one fails. False if one does. */
bool mir_explore(mir_walk *walk);

#endif
