/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Serves every machine that has no file of its own. Its registers are for hand-written files. */
#include "targets/targets.h"

const mir_target mir_generic_target = {.name = "generic"};
