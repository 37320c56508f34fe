/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/unit/unit.h"

#include <errno.h>
#include <fnmatch.h>
#include <inttypes.h>

#include "plugin/log/files.h"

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

static void print_help(const mir_unit *unit)
{
    (void)fputs("mirverify " MIR_VERSION " verifies RTL from register allocation to emission.\n\n"
                "Arguments, as -fplugin-arg-mirverify-ARGUMENT or as words in MIRVERIFY:\n",
                stderr);
    mir_print_settings(stderr);
    (void)fputs("\nChecks, with their groups:\n", stderr);
    for (const mir_check *check = mir_checks; check < mir_checks + MIR_CHECK_COUNT; check++) {
        bool on = check->id == MIR_CHECK_LOST_LOCATION
                      ? unit->options.lost_location != MIR_LOCATIONS_OFF
                      : mir_check_in(&unit->options.enabled, check->id);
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
    if (unit->settings.help)
        print_help(unit);
    return NULL;
}

void mir_begin_unit(mir_unit *unit)
{
    if (!unit->settings.log)
        return;
    unit->compile.command = mir_command_words(&unit->invocation, &unit->arena, MIR_WHOLE_COMMAND);
    mir_open_log(&unit->log, &unit->arena, &unit->settings, &unit->compile);
    mir_json record = mir_begin_record(&unit->log, &unit->arena, "start");
    mir_add_command(&unit->log, &record);
    mir_append_record(&unit->log, &record);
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

void mir_add_count(mir_unit *unit, mir_counts *counts, const char *name, uint64_t count)
{
    for (unsigned i = 0; i < counts->count; i++) {
        if (strcmp(counts->items[i].name, name) == 0) {
            counts->items[i].count += count;
            return;
        }
    }
    mir_count first = {mir_format(&unit->arena, "%s", name), count};
    *MIR_PUSH(&unit->arena, counts) = first;
}

static uint64_t total(const mir_counts *counts)
{
    uint64_t sum = 0;
    for (unsigned i = 0; i < counts->count; i++)
        sum += counts->items[i].count;
    return sum;
}

void mir_print_stats(const mir_unit *unit)
{
    const mir_coverage *coverage = &unit->coverage;
    (void)fprintf(stderr,
                  "mirverify: %" PRIu64 " functions checked, %" PRIu64 " skipped; %" PRIu64
                  " pass runs compared, %" PRIu64 " undecided, %" PRIu64 " only tested\n",
                  coverage->checked, total(&coverage->skipped), coverage->compared,
                  total(&coverage->undecided), coverage->tested);
    for (unsigned i = 0; i < coverage->lost_locations.count; i++)
        (void)fprintf(stderr, "mirverify: pass '%s' lost %" PRIu64 " source locations\n",
                      coverage->lost_locations.items[i].name,
                      coverage->lost_locations.items[i].count);
    if (unit->settings.suppress)
        (void)fprintf(stderr, "mirverify: %" PRIu64 " findings suppressed\n", coverage->suppressed);
    for (unsigned i = 0; i < unit->suppressions.count; i++) {
        const mir_suppression *entry = &unit->suppressions.items[i];
        if (!entry->uses)
            (void)fprintf(stderr, "%s:%u:1: unused suppression: %s\n", unit->settings.suppress,
                          entry->line, entry->text);
    }
}

static void add_counts(mir_json *record, const char *key, const mir_counts *counts)
{
    mir_json_open(record, key, '{');
    for (unsigned i = 0; i < counts->count; i++)
        mir_json_number(record, counts->items[i].name, counts->items[i].count);
    mir_json_close(record, '}');
}

void mir_end_unit(mir_unit *unit, bool failed)
{
    if (!unit->log.path)
        return;
    const mir_coverage *coverage = &unit->coverage;
    mir_json record = mir_begin_record(&unit->log, &unit->arena, "end");
    if (failed)
        mir_json_true(&record, "failed");
    if (unit->log.failed)
        mir_json_true(&record, "records-lost");
    mir_json_number(&record, "checked", coverage->checked);
    add_counts(&record, "skipped", &coverage->skipped);
    mir_json_number(&record, "compared", coverage->compared);
    add_counts(&record, "undecided", &coverage->undecided);
    if (coverage->lost_locations.count)
        add_counts(&record, "lost-locations", &coverage->lost_locations);
    mir_append_record(&unit->log, &record);
}
