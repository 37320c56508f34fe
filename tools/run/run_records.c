/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "tools/run/run_records.h"

#include "plugin/log/format.h"
#include "plugin/log/json.h"

#define OR_TRUST ", or give run --trust=NAME if no compile escapes through it"

static const struct {
    const char *reason, *advice;
} escapes[MIR_ESCAPE_REASON_COUNT] = {
    [MIR_ESCAPE_NONE] = {"it could not be followed either", "see the other programs of this run"},
    [MIR_ESCAPE_NO_PLUGINS] = {"it cannot load the plugin, or any other",
                               "use a GCC that is configured with --enable-plugin"},
    [MIR_ESCAPE_NO_LOADER] = {"it cannot load the plugin",
                              "build mirverify for the system that this compiler runs on, and "
                              "install it where the compiler's user can read it"},
    [MIR_ESCAPE_FOREIGN] = {"it is for another machine or C library, so the programs that it "
                            "starts cannot be followed",
                            "use a native build of it, or run mirverify inside it" OR_TRUST},
    [MIR_ESCAPE_PRIVILEGED] = {"it changes its user or group, so the programs that it starts "
                               "cannot be followed",
                               "run mirverify inside it, or run the build as root" OR_TRUST},
    [MIR_ESCAPE_NO_LIBC] = {"it is static or written in Go, so the programs that it starts are "
                            "followed only if it passes LD_PRELOAD on",
                            "use a dynamically linked build of it" OR_TRUST},
    [MIR_ESCAPE_CLIENT] = {"it may hand compiles to a server, which cannot be followed",
                           "build without it, or run mirverify on the server's side" OR_TRUST},
    [MIR_ESCAPE_JIT] = {"it may compile with libgccjit, which cannot load the plugin",
                        "build without libgccjit" OR_TRUST},
    [MIR_ESCAPE_UNREACHABLE] = {"it was started where mirverify or the run's temporary folder is "
                                "out of reach",
                                "install mirverify where every user can read it, keep TMPDIR out "
                                "of the build's way, and run mirverify inside any chroot"},
};

static mir_json begin_record(const run_facts *run, const char *kind)
{
    mir_json record = mir_open_record(run->arena, kind);
    mir_json_string(&record, "run", run->id);
    mir_json_string(&record, "package", run->package);
    return record;
}

static const char *end_record(mir_json *record)
{
    mir_json_close(record, '}');
    return mir_format(record->arena, "%.*s\n", (int)record->text.count, record->text.items);
}

static mir_json begin_run_record(const run_facts *run, const char *kind)
{
    mir_json record = begin_record(run, kind);
    mir_json_string(&record, "directory", run->directory);
    mir_json_string(&record, "program", run->program);
    mir_json_string(&record, "settings", run->settings);
    return record;
}

const char *run_start_record(const run_facts *run)
{
    mir_json record = begin_run_record(run, "run-start");
    return end_record(&record);
}

static const char *escape_record(const run_facts *run, uint32_t number, const mir_escape *escape,
                                 uint32_t times)
{
    uint32_t reason = escape->reason < MIR_ESCAPE_REASON_COUNT ? escape->reason : MIR_ESCAPE_NONE;
    mir_json record = begin_record(run, "unchecked");
    mir_json_string(&record, "compile", mir_format(run->arena, "%s-%u", run->id, number));
    mir_json_string(&record, "program",
                    mir_format(run->arena, "%.*s", (int)sizeof escape->program, escape->program));
    mir_json_string(&record, "reason", escapes[reason].reason);
    mir_json_string(&record, "advice", escapes[reason].advice);
    mir_json_number(&record, "times", times);
    return end_record(&record);
}

const char *run_end_records(const run_facts *run, const mir_run_state *state,
                            const coverage *counts)
{
    static const mir_escape unnamed = {MIR_ESCAPE_NONE, "a further program"};
    const uint32_t escape_count = state->escape_count;
    const char *lines = "";
    uint32_t written = 0;
    for (; written < escape_count && written <= MIR_ESCAPES_NAMED; written++) {
        const char *line = written < MIR_ESCAPES_NAMED
                               ? escape_record(run, written, &state->escapes[written], 1)
                               : escape_record(run, written, &unnamed, escape_count - written);
        lines = mir_format(run->arena, "%s%s", lines, line);
    }
    mir_json record = begin_run_record(run, "run");
    mir_json_number(&record, "status", (uint64_t)run->end.status);
    if (run->end.interruption)
        mir_json_true(&record, "interrupted");
    if (run->removed_earlier_logs)
        mir_json_true(&record, "removed-earlier-logs");
    mir_json_open(&record, "narrowed", '[');
    for (unsigned i = 0; i < run->trusted.count; i++)
        mir_json_string(&record, NULL, mir_format(run->arena, "--trust=%s", run->trusted.items[i]));
    mir_json_close(&record, ']');
    mir_json_number(&record, "records", (uint64_t)run->records + written);
    for (int i = 0; i < COUNTER_COUNT; i++)
        mir_json_number(&record, counter_keys[i],
                        counts->of[i] + (i == COUNT_UNCHECKED ? escape_count : 0));
    return mir_format(run->arena, "%s%s", lines, end_record(&record));
}
