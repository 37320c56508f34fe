/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/log/files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool make_folder(const char *path)
{
    struct stat status;
    if (mkdir(path, 0777) == 0)
        return true;
    int cause = errno == EEXIST ? ENOTDIR : errno;
    bool exists = stat(path, &status) == 0 && S_ISDIR(status.st_mode);
    errno = cause;
    return exists;
}

bool mir_make_folders(const char *path)
{
    char parent[PATH_MAX];
    if (make_folder(path))
        return true;
    if (errno != ENOENT || !*path || snprintf(parent, sizeof parent, "%s", path) >= PATH_MAX)
        return false;
    for (char *slash = strchr(parent + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (!make_folder(parent))
            return false;
        *slash = '/';
    }
    return make_folder(path);
}

static bool write_once(int file, const char *bytes, size_t length)
{
    struct sigaction ignore = {.sa_handler = SIG_IGN};
    struct sigaction previous;
    (void)sigaction(SIGXFSZ, &ignore, &previous);
    ssize_t written = write(file, bytes, length);
    int cause = written < 0 ? errno : ENOSPC;
    (void)sigaction(SIGXFSZ, &previous, NULL);
    errno = cause;
    return written == (ssize_t)length;
}

bool mir_write_file(const char *path, unsigned mode, const char *bytes, size_t length)
{
    int how = (mode & MIR_APPEND ? O_APPEND : O_TRUNC) | (mode & MIR_CREATE ? O_EXCL : 0);
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NONBLOCK | how,
                    mode & MIR_PRIVATE ? 0600 : 0666);
    if (file < 0)
        return false;
    int cause = write_once(file, bytes, length) ? 0 : errno;
    if (close(file) != 0 && !cause)
        cause = errno;
    if (cause && !(mode & MIR_APPEND))
        (void)unlink(path);
    errno = cause;
    return !cause;
}

bool mir_is_private(const char *path)
{
    char real[PATH_MAX];
    if (!realpath(path, real))
        return errno != ENOENT && errno != ENOTDIR;
    mode_t needed = S_IROTH | S_IRGRP;
    for (char *end = strchr(real, '\0'); end && end > real; end = strrchr(real, '/')) {
        struct stat status;
        *end = '\0';
        if (stat(real, &status) != 0 || (status.st_mode & needed) != needed)
            return true;
        needed = S_IXOTH | S_IXGRP;
    }
    return false;
}

const char *mir_expand_home(mir_arena *arena, const char *path)
{
    if (*path != '~')
        return path;
    const char *home = getenv("HOME");
    if (!home || !*home || (path[1] && path[1] != '/'))
        return NULL;
    return mir_format(arena, "%s%s", home, path + 1);
}

char *mir_read_file(mir_arena *arena, const char *path, size_t limit, size_t *length)
{
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return NULL;
    char *bytes = NULL;
    unsigned capacity = 0;
    *length = 0;
    while (*length == capacity && *length <= limit) {
        bytes = mir_grow(arena, bytes, &capacity, 1);
        *length += fread(bytes + *length, 1, capacity - *length, stream);
    }
    int cause = ferror(stream) ? errno : 0;
    (void)fclose(stream);
    errno = *length > limit ? EFBIG : cause;
    if (errno)
        return NULL;
    bytes[*length] = '\0';
    return bytes;
}
