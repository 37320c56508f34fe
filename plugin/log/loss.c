/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/log/loss.h"

#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The time of birth tells the folder from a later one that gets the same inode. */
static bool name_outside_mark(const char *folder, char path[MIR_OUTSIDE_MARK_SIZE])
{
    struct statx status = {0};
    if (statx(AT_FDCWD, folder, 0, STATX_TYPE | STATX_INO | STATX_BTIME, &status) != 0 ||
        !S_ISDIR(status.stx_mode))
        return false;
    (void)snprintf(path, MIR_OUTSIDE_MARK_SIZE, "/tmp/mirverify-" MIR_LOSS_MARK "-%x.%x-%jx-%jx.%x",
                   status.stx_dev_major, status.stx_dev_minor, (uintmax_t)status.stx_ino,
                   (uintmax_t)status.stx_btime.tv_sec, status.stx_btime.tv_nsec);
    return true;
}

static bool create_mark(const char *path)
{
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return file >= 0 ? close(file) == 0 : access(path, F_OK) == 0;
}

bool mir_mark_loss(const char *folder)
{
    char path[PATH_MAX];
    char mark[MIR_OUTSIDE_MARK_SIZE];
    if (snprintf(path, sizeof path, "%s/" MIR_LOSS_MARK, folder) >= PATH_MAX)
        return false;
    if (create_mark(path))
        return true;
    char *nearest = dirname(path);
    while (!name_outside_mark(nearest, mark)) {
        if (strcmp(nearest, ".") == 0 || strcmp(nearest, "/") == 0)
            return false;
        nearest = dirname(nearest);
    }
    return create_mark(mark);
}

bool mir_find_outside_mark(const char *folder, char path[MIR_OUTSIDE_MARK_SIZE])
{
    return name_outside_mark(folder, path) && access(path, F_OK) == 0;
}
