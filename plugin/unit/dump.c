/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/unit/dump.h"

#include <errno.h>
#include <limits.h>
#include <unistd.h>

#include "core/text/print.h"
#include "plugin/log/files.h"

bool mir_write_capture(mir_arena *scratch, const char *path, const mir_function *function,
                       bool is_private)
{
    mir_text text = {.arena = scratch};
    mir_print_function(&text, function);
    return mir_write_file(path, is_private ? MIR_PRIVATE : MIR_REPLACE, text.bytes, text.length);
}

static unsigned short_hash(const char *text)
{
    return (unsigned)mir_hash_text(text, strlen(text));
}

/* A name that is too long or has odd bytes gets a hash, so that no two become the same. */
static const char *file_name_part(mir_arena *arena, const char *name, int limit)
{
    static const char safe[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.+-";
    char *part = mir_format(arena, "%.*s", limit, name);
    for (char *odd = part; *(odd += strspn(odd, safe));)
        *odd = '_';
    return strcmp(part, name) == 0 ? part : mir_format(arena, "%s-%08x", part, short_hash(name));
}

/* Sources of one name in different folders may share a dump folder. */
static const char *source_part(mir_arena *arena, const char *source)
{
    char directory[PATH_MAX];
    const char *slash = strrchr(source, '/');
    const char *path = source;
    if (*source != '/' && getcwd(directory, sizeof directory))
        path = mir_format(arena, "%s/%s", directory, source);
    return mir_format(arena, "%s-%08x", file_name_part(arena, slash ? slash + 1 : source, 50),
                      short_hash(path));
}

void mir_dump_capture(mir_unit *unit, mir_arena *scratch, const mir_function *function,
                      unsigned number, const char *stage)
{
    const char *folder = unit->settings.dump;
    const char *path = mir_format(
        scratch, "%s/%s.%s.%02u.%s.mir", folder, source_part(scratch, unit->compile.source),
        file_name_part(scratch, function->name, 110), number, file_name_part(scratch, stage, 40));
    if (mir_make_folders(folder) && mir_write_capture(scratch, path, function, false))
        return;
    if (!unit->dump_failed)
        (void)fprintf(stderr, "mirverify: cannot write dumps in '%s': %s\n", folder,
                      strerror(errno));
    unit->dump_failed = true;
}

void mir_record_for_replay(mir_arena *arena, mir_function *function, const mir_findings *findings)
{
    MIR_LIST(mir_recorded) all = {0};
    for (uint32_t i = 0; i < function->recorded_count; i++)
        *MIR_PUSH(arena, &all) = function->recorded[i];
    for (unsigned i = 0; i < findings->list.count; i++) {
        const mir_finding *finding = &findings->list.items[i];
        if (finding->check != MIR_CHECK_LOST_LOCATION)
            continue;
        mir_recorded recorded = {mir_check_name(finding->check),
                                 mir_format(arena, "%s", finding->message),
                                 finding->insn ? finding->insn->uid : 0};
        *MIR_PUSH(arena, &all) = recorded;
    }
    function->recorded = all.items;
    function->recorded_count = all.count;
}
