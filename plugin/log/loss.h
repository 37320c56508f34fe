/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Marks that say that a log folder lacks records. A mark is an empty file, which even a full disk
   has room for. It is in the folder if it can be. For a folder that is read-only or out of inodes
   it is in /tmp, under a name made from the identity of the folder. */
#ifndef MIR_PLUGIN_LOG_LOSS_H
#define MIR_PLUGIN_LOG_LOSS_H

#include <stdbool.h>

#define MIR_LOSS_MARK "records-lost"
enum { MIR_OUTSIDE_MARK_SIZE = 100 };

/* False if no mark could be left. If `folder` is missing, its nearest parent is marked in /tmp. */
bool mir_mark_loss(const char *folder);

/* Whether the folder has a mark in /tmp. If so, `path` is set to it. */
bool mir_find_outside_mark(const char *folder, char path[MIR_OUTSIDE_MARK_SIZE]);

#endif
