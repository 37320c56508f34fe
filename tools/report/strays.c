/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "tools/report/strays.h"

#include <fts.h>
#include <sys/stat.h>

#include "tools/system.h"

void note_relative_log(summary *sum, const cJSON *record)
{
    const char *log = text_of(record, "relative-log", NULL);
    const char *directory = text_of(record, "directory", NULL);
    if (!log || !directory ||
        !add_to_set(sum->arena, &sum->seen, mir_mix_text(mir_mix_text(0, directory), log)))
        return;
    relative_log first = {intern(sum, directory), intern(sum, log),
                          intern(sum, text_of(record, "package", NULL))};
    *MIR_PUSH(sum->arena, &sum->ledger.relative_logs) = first;
}

typedef struct search {
    const char *directory, *log;
    bool found;
} search;

static const char *visit_candidate(void *context, const cJSON *record, record_address address)
{
    (void)address;
    search *wanted = context;
    wanted->found |= strcmp(text_of(record, "relative-log", ""), wanted->log) == 0 &&
                     strcmp(text_of(record, "directory", ""), wanted->directory) == 0;
    return NULL;
}

/* Whether a compile in `directory` wrote it. A log that was moved or copied there is no stray. */
static bool was_written_from(mir_arena *arena, const char *folder, const char *directory,
                             const char *log)
{
    search wanted = {directory, log, false};
    log_reader reader = {.arena = arena,
                         .json_arena = &json_arena,
                         .visit = visit_candidate,
                         .context = &wanted,
                         .is_silent = true};
    return read_logs(&reader, folder) && wanted.found;
}

static void search_below(summary *sum, const summary *baseline, const relative_log *top,
                         hash_set *searched)
{
    char *const roots[] = {(char *)top->directory, NULL};
    FTS *tree = fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR | FTS_NOSTAT | FTS_XDEV, NULL);
    for (FTSENT *entry; tree && (entry = fts_read(tree));) {
        if (entry->fts_info != FTS_D)
            continue;
        if (!add_to_set(sum->arena, searched,
                        mir_mix_text(mir_mix_text(0, entry->fts_path), top->log))) {
            (void)fts_set(tree, entry, FTS_SKIP);
            continue;
        }
        mir_arena_mark mark = mir_arena_here(&json_arena);
        const char *folder = mir_format(&json_arena, "%s/%s", entry->fts_path, top->log);
        if (!has_read_folder(&sum->reader, folder) &&
            !(baseline && has_read_folder(&baseline->reader, folder)) &&
            was_written_from(sum->arena, folder, entry->fts_path, top->log))
            add_problem(sum, (problem){PROBLEM_STRAY_LOG, top->package, folder, NULL, 1});
        mir_arena_release(&json_arena, mark);
    }
    if (tree)
        (void)fts_close(tree);
}

void find_stray_logs(summary *sum, const summary *baseline)
{
    hash_set searched = {0};
    for (unsigned i = 0; i < sum->ledger.relative_logs.count; i++) {
        const relative_log *top = &sum->ledger.relative_logs.items[i];
        /* If the log has been moved, what is in its old place now belongs to another build. */
        if (has_read_folder(&sum->reader,
                            mir_format(sum->arena, "%s/%s", top->directory, top->log)))
            search_below(sum, baseline, top, &searched);
    }
}
