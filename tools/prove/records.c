/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "tools/prove/records.h"

#include <errno.h>
#include <sys/stat.h>

#include "plugin/log/files.h"
#include "plugin/log/format.h"
#include "plugin/unit/finding_record.h"
#include "tools/prove/batch.h"
#include "tools/system.h"

static mir_json begin(const agenda *work, const char *kind, const open_run *run)
{
    mir_json record = mir_open_record(&json_arena, kind);
    mir_json_string(&record, "solver", work->solver->command);
    mir_json_number(&record, "effort", work->solver->effort);
    if (run) {
        mir_json_string(&record, "compile", run->compile);
        mir_json_number(&record, "open-run", run->number);
    }
    return record;
}

static const char *end(mir_json *record)
{
    mir_json_close(record, '}');
    return mir_format(record->arena, "%.*s", (int)record->text.count, record->text.items);
}

static bool append(const char *folder, const char *record, bool is_private)
{
    mir_arena *arena = &json_arena;
    const char *path = mir_format(arena, "%s/%s.proofs%s" MIR_LOG_SUFFIX, folder,
                                  mir_log_file_stem(arena), is_private ? ".private" : "");
    const char *line = mir_format(arena, "%s\n", record);
    struct stat status;
    bool is_odd = lstat(path, &status) == 0 && !S_ISREG(status.st_mode);
    if (!is_odd &&
        mir_write_file(path, MIR_APPEND | (is_private ? MIR_PRIVATE : 0), line, strlen(line)))
        return true;
    const char *cause = is_odd ? "it is no regular file" : strerror(errno);
    clear_progress();
    complain("cannot write %s: %s", printable(arena, path), cause);
    return false;
}

bool record_answer(const agenda *work, const obligation *asked, work_state result)
{
    mir_json record = begin(work, "answer", NULL);
    mir_json_string(&record, "obligation", asked->name);
    mir_json_string(&record, "result", state_names[result]);
    return append(asked->folder, end(&record), false);
}

bool record_proof(const agenda *work, const open_run *run, const char *reason)
{
    mir_arena_mark mark = mir_arena_here(&json_arena);
    mir_json record = begin(work, "proof", run);
    mir_json_string(&record, "result", state_names[reason ? STAYS_OPEN : PROVED]);
    mir_json_string(&record, "reason", reason);
    bool is_written = append(run->folder, end(&record), false);
    mir_arena_release(&json_arena, mark);
    return is_written;
}

bool record_finding(const agenda *work, const open_run *run, const cJSON *context,
                    const mir_diagnostic *diagnostic, bool is_private)
{
    mir_json found = begin(work, "finding", run);
    mir_describe_finding(&found, diagnostic);
    mir_add_contexts(&found, diagnostic);
    mir_json_string(&found, "before-mir", mir_format(found.arena, "%s.before.mir", run->kept));
    mir_json_string(&found, "after-mir", mir_format(found.arena, "%s.after.mir", run->kept));
    cJSON *record = cJSON_Parse(end(&found));
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, context)
    {
        if (!member(record, item->string) && strcmp(item->string, "disabled") != 0)
            cJSON_AddItemToObject(record, item->string, cJSON_Duplicate(item, true));
    }
    return append(run->folder, cJSON_PrintUnformatted(record), is_private);
}
