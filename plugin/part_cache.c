/* SPDX-License-Identifier: GPL-3.0-or-later */
/* This file asks the kernel itself about users and owners, since fakeroot changes what libc says.
 */
#include "plugin/part_cache.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "plugin/log/files.h"

static uid_t this_user(void)
{
    return (uid_t)syscall(SYS_geteuid);
}

static bool read_status(const char *path, struct statx *status)
{
    return syscall(SYS_statx, AT_FDCWD, path, AT_SYMLINK_NOFOLLOW, STATX_BASIC_STATS, status) == 0;
}

const char *mir_user_cache(mir_arena *arena)
{
    static const char *const places[][2] = {
        {"MIRVERIFY_CACHE", ""}, {"XDG_CACHE_HOME", "/mirverify"}, {"HOME", "/.cache/mirverify"}};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        const char *folder = getenv(places[i][0]);
        if (folder && *folder == '/')
            return mir_format(arena, "%s%s/parts", folder, places[i][1]);
    }
    return "";
}

/* In a sticky folder such as /tmp, other users cannot replace an entry. They can add one, so the
   last name of the path may not be such a folder. */
static const char *judge_entry(mir_arena *arena, const char *path, bool is_last)
{
    struct statx status;
    if (!read_status(path, &status))
        return mir_format(arena, "%s: %s", path, strerror(errno));
    if (status.stx_uid != 0 && status.stx_uid != this_user())
        return mir_format(arena, "%s belongs to another user", path);
    if (status.stx_mode & (S_IWGRP | S_IWOTH) && (is_last || !(status.stx_mode & S_ISVTX)))
        return mir_format(arena, "other users can write %s", path);
    return NULL;
}

const char *mir_reason_to_distrust(mir_arena *arena, const char *path)
{
    char real[PATH_MAX];
    if (!realpath(path, real))
        return mir_format(arena, "%s: %s", path, strerror(errno));
    const char *reason = judge_entry(arena, real, true);
    for (char *slash; !reason && (slash = strrchr(real, '/'));) {
        *slash = '\0';
        reason = judge_entry(arena, *real ? real : "/", false);
    }
    return reason;
}

const char *mir_open_cache(mir_arena *arena, const char *cache)
{
    if (!*cache)
        return "HOME is not set to an absolute path";
    mode_t mask = umask(077);
    bool is_writable = mir_make_folders(cache) && access(cache, W_OK | X_OK) == 0;
    (void)umask(mask);
    if (!is_writable)
        return mir_format(arena, "cannot write %s: %s", cache, strerror(errno));
    return mir_reason_to_distrust(arena, cache);
}

bool mir_is_own_file(const char *path)
{
    struct statx status;
    return read_status(path, &status) && status.stx_uid == this_user() &&
           !(status.stx_mode & (S_IWGRP | S_IWOTH));
}

const char *mir_cache_in_run(mir_arena *arena, const char *run)
{
    return mir_format(arena, "%s/" MIR_RUN_PARTS "/%u", run, (unsigned)this_user());
}
