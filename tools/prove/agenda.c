/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "tools/prove/agenda.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "plugin/log/ids.h"
#include "plugin/log/obligations.h"
#include "tools/system.h"

const char *const state_names[] = {"untried", "open", "proved", "refuted"};

const char *logged_file(mir_arena *arena, const char *folder, const char *name)
{
    char base[PATH_MAX];
    char real[PATH_MAX];
    struct stat status;
    const char *path = mir_format(arena, "%s/%s", folder, name);
    bool is_below = realpath(folder, base) && realpath(path, real) &&
                    strcmp(real, mir_format(arena, "%s/%s", base[1] ? base : "", name)) == 0;
    return is_below && stat(real, &status) == 0 && S_ISREG(status.st_mode) ? path : NULL;
}

static obligation *obligation_named(agenda *work, const char *name)
{
    for (uint64_t key = mir_mix_text(0, name);; key++) {
        mir_map_value *known = mir_map_at(work->arena, &work->obligation_names, key);
        if (!known->pointer) {
            obligation first = {.name = mir_format(work->arena, "%s", name)};
            known->pointer = MIR_COPY(work->arena, obligation, &first, 1);
        }
        if (strcmp(((obligation *)known->pointer)->name, name) == 0)
            return known->pointer;
    }
}

static open_run *run_numbered(agenda *work, const cJSON *record, uint64_t number)
{
    uint64_t key = mir_mix(mir_mix_text(0, text_of(record, "compile", "")), number);
    mir_map_value *known = mir_map_at(work->arena, &work->run_keys, key);
    if (!known->pointer)
        known->pointer = MIR_NEW(work->arena, open_run, 1);
    return known->pointer;
}

static void list_obligations(agenda *work, open_run *run, const cJSON *names, const char *folder,
                             const char *store)
{
    run->obligations.count = 0;
    const cJSON *name = NULL;
    cJSON_ArrayForEach(name, names)
    {
        obligation *each = obligation_named(work, cJSON_IsString(name) ? name->valuestring : "");
        *MIR_PUSH(work->arena, &run->obligations) = each;
        const char *file =
            mir_format(&json_arena, "%s/%s" MIR_OBLIGATION_SUFFIX, store, each->name);
        if (!each->file && logged_file(&json_arena, folder, file)) {
            each->folder = folder;
            each->file = mir_format(work->arena, "%s", file);
        }
    }
}

/* A record may be in two logs, of which only one has the files. */
static void list_runs(agenda *work, const cJSON *end, const char *path)
{
    const char *folder = folder_of(work->arena, path);
    unsigned number = 0;
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, member(end, "open-runs"))
    {
        open_run *run = run_numbered(work, end, ++number);
        const char *kept = text_of(item, "kept", NULL);
        bool has_files =
            kept && logged_file(&json_arena, folder, mir_format(&json_arena, "%s.json", kept));
        if (!run->compile)
            *MIR_PUSH(work->arena, &work->runs) = run;
        if (!run->compile || (has_files && !run->kept)) {
            run->compile = mir_format(work->arena, "%s", text_of(end, "compile", ""));
            run->number = number;
            run->is_tested = strcmp(text_of(item, "verdict", ""), "tested") == 0;
            run->folder = folder;
            run->kept = has_files ? mir_format(work->arena, "%s", kept) : NULL;
            run->is_missing_files = kept && !has_files;
        }
        list_obligations(work, run, member(item, "obligations"), folder,
                         text_of(end, "obligation-folder", ""));
    }
}

static void read_end(agenda *work, const cJSON *end, const char *path)
{
    uint64_t listed = (uint64_t)cJSON_GetArraySize(member(end, "open-runs"));
    if (listed)
        list_runs(work, end, path);
    uint64_t compile = mir_mix_text(0, text_of(end, "compile", ""));
    if (mir_map_at(work->arena, &work->compile_ids, compile)->number++)
        return;
    work->compiles++;
    /* Format 1 does not tell proved from only tested. */
    uint64_t open = count_of(end, member(end, "tested") ? "tested" : "compared");
    const cJSON *reasons = member(end, "tested") ? member(end, "undecided") : NULL;
    const cJSON *reason = NULL;
    cJSON_ArrayForEach(reason, reasons)
    {
        uint64_t count = 0;
        open += count_in(reason, &count) ? count : 0;
    }
    work->unlisted += open > listed ? open - listed : 0;
}

/* Another solver, or more effort, may settle what one has left open. */
static void note_result(const agenda *work, work_state *state, const cJSON *record)
{
    work_state result = REFUTED;
    while (result != UNTRIED && strcmp(state_names[result], text_of(record, "result", "")) != 0)
        result--;
    bool would_repeat = work->solver->command &&
                        strcmp(text_of(record, "solver", ""), work->solver->command) == 0 &&
                        count_of(record, "effort") >= work->solver->effort;
    if (result > *state && (result == PROVED || would_repeat))
        *state = result;
}

static const char *visit(void *context, const cJSON *record, record_address address)
{
    agenda *work = context;
    const char *kind = text_of(record, "record", "");
    if (strcmp(kind, "end") == 0)
        read_end(work, record, address.path);
    else if (strcmp(kind, "answer") == 0)
        note_result(work, &obligation_named(work, text_of(record, "obligation", ""))->state,
                    record);
    else if (strcmp(kind, "proof") == 0)
        note_result(work, &run_numbered(work, record, count_of(record, "open-run"))->state, record);
    else if (strcmp(kind, "finding") == 0 && member(record, "open-run"))
        run_numbered(work, record, count_of(record, "open-run"))->state = REFUTED;
    return NULL;
}

/* The reader has named a damaged or unreadable file itself. */
static void visit_trouble(void *context, log_trouble trouble, const char *path, const char *package)
{
    (void)path;
    (void)package;
    ((agenda *)context)->troubles += trouble == LOG_DAMAGED || trouble == LOG_UNREADABLE;
}

bool read_agenda(agenda *work, char *const *paths, int count)
{
    log_reader reader = {.arena = work->arena,
                         .json_arena = &json_arena,
                         .visit = visit,
                         .visit_trouble = visit_trouble,
                         .context = work};
    for (int i = 0; i < count; i++) {
        uint64_t files = reader.files;
        if (!read_logs(&reader, paths[i]))
            return false;
        if (reader.files == files) {
            complain("%s has no logs", paths[i]);
            work->troubles++;
        }
    }
    return true;
}
