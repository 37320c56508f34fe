/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "tools/run/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "plugin/log/files.h"
#include "plugin/log/format.h"
#include "plugin/part_cache.h"
#include "tools/system.h"

static const char *path_in(const spool *self, const char *name)
{
    return mir_format(self->arena, "%s/%s", self->folder, name);
}

const char *add_to_spool(const spool *self, const char *name, const char *bytes, size_t length)
{
    const char *path = path_in(self, name);
    return mir_write_file(path, MIR_CREATE, bytes, length) && chmod(path, 0644) == 0 ? path : NULL;
}

static bool make_shared_folder(const char *path)
{
    return mkdir(path, 0700) == 0 && chmod(path, 01777) == 0;
}

static bool create_state(spool *self)
{
    const char *zeros = MIR_NEW(self->arena, char, sizeof(mir_run_state));
    const char *path = add_to_spool(self, MIR_RUN_STATE, zeros, sizeof(mir_run_state));
    self->state = path && chmod(path, 0666) == 0 ? mir_map_run_state(self->folder) : NULL;
    return self->state != NULL;
}

bool create_spool(spool *self, mir_arena *arena, const char *library)
{
    *self = (spool){.arena = arena, .top = make_temporary_folder(arena)};
    if (!self->top)
        return false;
    self->folder = mkdtemp(mir_format(arena, "%s/XXXXXX", self->top));
    self->log = self->folder ? path_in(self, MIR_RUN_LOG) : NULL;
    if (self->folder && chmod(self->top, 0711) == 0 && chmod(self->folder, 0755) == 0 &&
        symlink(library, path_in(self, MIR_RUN_PRELOAD)) == 0 &&
        symlink(library, path_in(self, MIR_RUN_HIDDEN_PRELOAD)) == 0 &&
        make_shared_folder(self->log) && make_shared_folder(path_in(self, MIR_RUN_PARTS)) &&
        make_shared_folder(path_in(self, MIR_RUN_LOG "/" MIR_LOG_EVIDENCE)) && create_state(self))
        return true;
    int cause = errno;
    remove_tree(self->top);
    errno = cause;
    return false;
}

bool redirect_spool(spool *self, const char *folder)
{
    const char *earlier = path_in(self, "earlier-log");
    if (symlink(folder, earlier) != 0 ||
        renameat2(AT_FDCWD, earlier, AT_FDCWD, self->log, RENAME_EXCHANGE) != 0)
        return false;
    self->log = earlier;
    return true;
}

/* Each write ends with a whole line, since a late compile may be appending to the same file. */
static bool copy_file(mir_arena *arena, const char *from, const char *to, unsigned mode)
{
    enum { BATCH_SIZE = 1 << 20 };
    int file = open(from, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    FILE *stream = file < 0 ? NULL : fdopen(file, "r");
    if (!stream)
        return false;
    MIR_LIST(char) batch = {0};
    bool copied = true;
    for (int byte; copied && (byte = getc_unlocked(stream)) != EOF;) {
        *MIR_PUSH(arena, &batch) = (char)byte;
        if (byte == '\n' && batch.count >= BATCH_SIZE) {
            copied = mir_write_file(to, mode, batch.items, batch.count);
            batch.count = 0;
        }
    }
    copied = copied && !ferror(stream) && mir_write_file(to, mode, batch.items, batch.count);
    int cause = errno;
    (void)fclose(stream);
    errno = cause;
    return copied;
}

static bool copy_entry(mir_arena *arena, const FTSENT *entry, const char *to)
{
    if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR || entry->fts_info == FTS_NS) {
        errno = entry->fts_errno;
        return false;
    }
    if (entry->fts_info != FTS_F)
        return true;
    bool is_private = !(entry->fts_statp->st_mode & S_IROTH);
    const char *folder = mir_format(arena, "%.*s", (int)(strrchr(to, '/') - to), to);
    return mir_make_folders(folder) &&
           copy_file(arena, entry->fts_path, to, MIR_APPEND | (is_private ? MIR_PRIVATE : 0));
}

bool copy_logs(mir_arena *arena, const char *from, const char *to)
{
    char *const roots[] = {(char *)from, NULL};
    FTS *tree = fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    if (!tree)
        return false;
    int cause = 0;
    for (const FTSENT *entry; (entry = fts_read(tree));) {
        mir_arena_mark mark = mir_arena_here(arena);
        if (!copy_entry(arena, entry,
                        mir_format(arena, "%s%s", to, entry->fts_path + strlen(from))))
            cause = errno;
        mir_arena_release(arena, mark);
    }
    (void)fts_close(tree);
    errno = cause;
    return !cause;
}
