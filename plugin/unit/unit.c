/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/unit/unit.h"

#include <errno.h>
#include <fnmatch.h>
#include <inttypes.h>

#include "plugin/log/files.h"
#include "plugin/unit/command_line.h"

static bool starts_group(const mir_check *check)
{
    for (const mir_check *earlier = mir_checks; earlier < check; earlier++)
        if (strcmp(earlier->group, check->group) == 0)
            return false;
    return true;
}

static const char *unknown_check(mir_arena *arena, const char *name, size_t length)
{
    const char *groups = "";
    const char *checks = "";
    for (const mir_check *check = mir_checks; check < mir_checks + MIR_CHECK_COUNT; check++) {
        if (starts_group(check))
            groups = mir_format(arena, "%s %s", groups, check->group);
        checks = mir_format(arena, "%s %s", checks, mir_check_name(check->id));
    }
    return mir_format(
        arena, "unknown check '%.*s'; the valid names are all, the groups%s, and the checks%s",
        (int)length, name, groups, checks);
}

static const char *switch_checks(mir_unit *unit)
{
    for (unsigned i = 0; i < unit->settings.switches.count; i++) {
        mir_switch request = unit->settings.switches.items[i];
        for (const char *name = request.names; *name; name += *name == ',') {
            size_t length = strcspn(name, ",");
            if (!mir_switch_checks(&unit->options, name, length, request.on))
                return unknown_check(&unit->arena, name, length);
            name += length;
        }
    }
    return NULL;
}

static const char *choose_location_level(mir_unit *unit)
{
    static const char *const levels[] = {[MIR_LOCATIONS_OFF] = "off",
                                         [MIR_LOCATIONS_REWRITES] = "rewrites",
                                         [MIR_LOCATIONS_ALL] = "all"};
    const char *name = unit->settings.lost_location;
    if (!name)
        return NULL;
    for (int level = MIR_LOCATIONS_OFF; level <= MIR_LOCATIONS_ALL; level++) {
        if (strcmp(name, levels[level]) == 0) {
            unit->options.lost_location = (mir_location_level)level;
            return NULL;
        }
    }
    return mir_format(&unit->arena,
                      "unknown lost-location level '%s'; the valid ones are off, rewrites, all",
                      name);
}

static const char *read_suppressions(mir_unit *unit)
{
    const char *path = unit->settings.suppress;
    if (!path)
        return NULL;
    size_t length = 0;
    char *text = mir_read_file(&unit->arena, path, MIR_SUPPRESSIONS_MAX_BYTES, &length);
    if (!text)
        return mir_format(&unit->arena, "cannot read the suppressions in '%s': %s", path,
                          strerror(errno));
    return mir_parse_suppressions(&unit->suppressions, &unit->arena, path, text, length);
}

static bool is_enabled(const mir_options *options, mir_check_id check)
{
    return check == MIR_CHECK_LOST_LOCATION ? options->lost_location != MIR_LOCATIONS_OFF
                                            : mir_check_in(&options->enabled, check);
}

static void print_help(const mir_unit *unit)
{
    (void)fputs("mirverify " MIR_VERSION " verifies RTL after each pass.\n\n"
                "Arguments, as -fplugin-arg-mirverify-ARGUMENT or as words in MIRVERIFY:\n",
                stderr);
    mir_print_settings(stderr);
    (void)fputs("\nChecks, with their groups:\n", stderr);
    for (const mir_check *check = mir_checks; check < mir_checks + MIR_CHECK_COUNT; check++) {
        bool on = is_enabled(&unit->options, check->id);
        (void)fprintf(stderr, "  %-20s%-10s%-5s%s\n", mir_check_name(check->id), check->group,
                      on ? "on" : "off", check->meaning);
    }
}

/* The arguments come from the command line, since GCC cuts short a value that holds '='. */
static const char *read_settings(mir_unit *unit)
{
    const char *problem = mir_read_environment(&unit->settings, &unit->arena);
    for (unsigned i = 0; !problem && i < unit->invocation.options.count; i++) {
        const char *argument = mir_plugin_argument(unit->invocation.options.items[i].words[0]);
        if (argument)
            problem = mir_read_argument(&unit->settings, &unit->arena, argument);
    }
    return problem;
}

const char *mir_configure_unit(mir_unit *unit)
{
    static const char *(*const steps[])(mir_unit *) = {read_settings, switch_checks,
                                                       choose_location_level, read_suppressions};
    unit->options = mir_default_options();
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        const char *problem = steps[i](unit);
        if (problem)
            return problem;
    }
    unit->checks_nothing = true;
    for (int check = 0; check < MIR_CHECK_COUNT; check++)
        unit->checks_nothing &= !is_enabled(&unit->options, (mir_check_id)check);
    if (unit->settings.help)
        print_help(unit);
    return NULL;
}

void mir_begin_unit(mir_unit *unit)
{
    if (!unit->settings.log && !unit->settings.suppress)
        return;
    unit->compile.command = mir_command_words(&unit->invocation, &unit->arena, MIR_WHOLE_COMMAND);
    mir_open_log(&unit->log, &unit->arena, &unit->settings, &unit->compile);
    if (!unit->settings.log)
        return;
    mir_json record = mir_begin_record(&unit->log, &unit->arena, "start");
    mir_add_command(&unit->log, &record);
    mir_append_record(&unit->log, &record, false);
}

bool mir_unit_wants(const mir_unit *unit, const char *function, const char *symbol)
{
    const mir_setting_list *globs = &unit->settings.functions;
    for (unsigned i = 0; i < globs->values.count; i++)
        if (fnmatch(globs->values.items[i], function, 0) == 0 ||
            fnmatch(globs->values.items[i], symbol, 0) == 0)
            return true;
    return globs->values.count == 0;
}

void mir_print_stats(const mir_unit *unit)
{
    mir_print_coverage(&unit->coverage);
    if (unit->settings.suppress)
        (void)fprintf(stderr, "mirverify: %" PRIu64 " findings suppressed\n",
                      unit->coverage.suppressed);
    for (unsigned i = 0; i < unit->suppressions.count; i++) {
        const mir_suppression *entry = &unit->suppressions.items[i];
        if (!entry->uses)
            (void)fprintf(stderr, "%s:%u:1: unused suppression: %s\n", unit->settings.suppress,
                          entry->line, entry->text);
    }
}

bool mir_log_disabled_checks(mir_json *record, const mir_options *options)
{
    bool lacks_default = false;
    mir_json_open(record, "disabled", '[');
    for (const mir_check *check = mir_checks; check < mir_checks + MIR_CHECK_COUNT; check++) {
        if (!is_enabled(options, check->id)) {
            mir_json_string(record, NULL, mir_check_name(check->id));
            lacks_default |= check->on_by_default;
        }
    }
    mir_json_close(record, ']');
    return lacks_default;
}

static void log_setting(mir_json *record, const char *key, const char *value)
{
    mir_json_string(record, NULL, mir_format(record->arena, "%s=%s", key, value));
}

/* The settings that make the compile check less than it does by default. */
static void log_narrowing(mir_json *record, const mir_unit *unit)
{
    const mir_settings *settings = &unit->settings;
    bool lacks_default = mir_log_disabled_checks(record, &unit->options);
    mir_json_open(record, "narrowed", '[');
    for (unsigned i = 0; lacks_default && i < settings->switches.count; i++)
        log_setting(record, settings->switches.items[i].on ? "enable" : "disable",
                    settings->switches.items[i].names);
    for (unsigned i = 0; i < settings->functions.values.count; i++)
        log_setting(record, "function", settings->functions.values.items[i]);
    if (settings->from && strcmp(settings->from, MIR_DEFAULT_FROM) != 0)
        log_setting(record, "from", settings->from);
    for (unsigned i = 0; i < settings->skips.values.count; i++)
        log_setting(record, "skip", settings->skips.values.items[i]);
    mir_json_close(record, ']');
}

void mir_end_unit(mir_unit *unit, bool failed)
{
    if (!unit->settings.log || !unit->log.id)
        return;
    mir_json record = mir_begin_record(&unit->log, &unit->arena, "end");
    if (failed)
        mir_json_true(&record, "failed");
    if (unit->log.failed)
        mir_json_true(&record, "records-lost");
    if (unit->checks_nothing)
        mir_json_true(&record, "checks-nothing");
    mir_log_coverage(&record, &unit->coverage);
    mir_log_open_runs(&record, &unit->open_runs);
    log_narrowing(&record, unit);
    mir_append_record(&unit->log, &record, false);
}
