/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/unit/evidence.h"

#include <errno.h>
#include <sys/stat.h>

#include "plugin/log/files.h"
#include "plugin/log/format.h"
#include "plugin/unit/dump.h"
#include "plugin/unit/finding_record.h"

/* One bug can strike every function of a file, and must not fill the builder's disk. Each limit
   holds twice in a compile: for the first findings of its bugs, and for their repeats. */
enum { FINDINGS_WITH_CAPTURES = 20, FINDINGS_WITH_CONTEXT = 200 };

/* Paths in a record start from the folder of its log file, so that logs can be moved. */
static void keep_capture(const mir_unit *unit, mir_json *record, const char *key, const char *name,
                         const mir_function *function)
{
    const char *path = mir_format(record->arena, "%s/%s", unit->settings.log, name);
    if (function && mir_write_capture(record->arena, path, function, unit->has_private_source))
        mir_json_string(record, key, name);
}

const char *mir_make_evidence_folder(const mir_unit *unit, mir_arena *arena, const char *name)
{
    const char *parent = mir_format(arena, "%s/" MIR_LOG_EVIDENCE, unit->settings.log);
    const char *folder = mir_format(arena, "%s/%s", parent, name);
    bool exists = mir_make_folders(parent) &&
                  (mkdir(folder, unit->has_private_source ? 0700 : 0777) == 0 || errno == EEXIST);
    return exists ? folder + strlen(unit->settings.log) + 1 : NULL;
}

static void add_files(mir_unit *unit, mir_json *record, const mir_diagnostic *diagnostic,
                      bool with_captures)
{
    mir_arena *arena = record->arena;
    const char *name = mir_make_evidence_folder(unit, arena, unit->log.id);
    if (!name) {
        mir_json_string(record, "no-reproducer", strerror(errno));
        return;
    }
    const char *folder = mir_format(arena, "%s/%s", unit->settings.log, name);
    if (with_captures) {
        const char *stem = mir_format(arena, "%s/%u", name, (unsigned)unit->coverage.findings);
        keep_capture(unit, record, "before-mir", mir_format(arena, "%s.before.mir", stem),
                     diagnostic->before);
        keep_capture(unit, record, "after-mir", mir_format(arena, "%s.after.mir", stem),
                     diagnostic->now);
    }
    if (!unit->reproducer.name && !unit->reproducer.absent)
        unit->reproducer =
            mir_keep_source(&unit->invocation, &unit->arena, folder, unit->has_private_source);
    if (unit->reproducer.name)
        mir_json_string(record, "reproducer",
                        mir_format(arena, "%s/%s", name, unit->reproducer.name));
    mir_json_string(record, "no-reproducer", unit->reproducer.absent);
}

/* Counts the finding among the first findings of bugs, or among repeats, and returns that count. */
static uint64_t count_against_quota(mir_unit *unit, uint64_t bug)
{
    bool is_repeat = mir_map_at(&unit->arena, &unit->bugs, bug)->number++ != 0;
    return is_repeat ? unit->coverage.findings - unit->bugs.count : unit->bugs.count;
}

static void add_evidence(mir_unit *unit, mir_json *record, const mir_diagnostic *diagnostic)
{
    uint64_t rank = count_against_quota(unit, diagnostic->bug);
    if (rank <= FINDINGS_WITH_CONTEXT)
        mir_add_contexts(record, diagnostic);
    add_files(unit, record, diagnostic, rank <= FINDINGS_WITH_CAPTURES);
    mir_json_strings(record, "options",
                     mir_command_words(&unit->invocation, record->arena, MIR_REPLAY_OPTIONS));
}

void mir_log_finding(mir_unit *unit, mir_arena *scratch, const mir_diagnostic *diagnostic,
                     bool suppressed)
{
    mir_json record = mir_begin_record(&unit->log, scratch, "finding");
    mir_json_number(&record, "number", unit->coverage.findings + unit->coverage.suppressed);
    mir_describe_finding(&record, diagnostic);
    mir_add_command(&unit->log, &record);
    if (suppressed)
        mir_json_true(&record, "suppressed");
    else
        add_evidence(unit, &record, diagnostic);
    mir_append_record(&unit->log, &record, unit->has_private_source);
}
