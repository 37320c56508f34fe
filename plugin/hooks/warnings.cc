/* SPDX-License-Identifier: GPL-3.0-or-later */
extern "C" {
#include "plugin/log/files.h"
#include "plugin/unit/evidence.h"
}

#include "plugin/hooks/warnings.h"

#include "plugin/import.h"

namespace
{

/* Without its lexical block, which may have been collected since the capture. */
location_t location_of(const mir_insn *insn, location_t otherwise)
{
    location_t location = insn ? static_cast<location_t>(insn->location.handle) : UNKNOWN_LOCATION;
    location = LOCATION_LOCUS(location);
    return location > BUILTINS_LOCATION ? location : otherwise;
}

location_t location_of(const mir_finding *finding)
{
    location_t location = location_of(finding->insn, UNKNOWN_LOCATION);
    for (unsigned i = 0; i < finding->remarks.count && location == UNKNOWN_LOCATION; i++)
        location = location_of(finding->remarks.items[i].insn, UNKNOWN_LOCATION);
    return location == UNKNOWN_LOCATION ? DECL_SOURCE_LOCATION(current_function_decl) : location;
}

void join_lines(char *text)
{
    char *to = text;
    for (const char *from = text; *from; from++) {
        if (!ISSPACE(*from))
            *to++ = *from;
        else if (from[1] && !ISSPACE(from[1]))
            *to++ = ' ';
    }
    *to = '\0';
}

const char *gcc_text_of(mir_arena *arena, const mir_insn *imported)
{
    const rtx_insn *insn = imported ? import_find_insn(imported->uid) : nullptr;
    if (!insn)
        return nullptr;
    char *bytes = nullptr;
    size_t length = 0;
    FILE *stream = open_memstream(&bytes, &length);
    if (!stream)
        return nullptr;
    const bool printed = import_print_insn(stream, insn);
    char *text = fclose(stream) == 0 && printed ? mir_format(arena, "%s", bytes) : nullptr;
    free(bytes);
    if (text)
        join_lines(text);
    return text;
}

/* It is not promoted by -Werror, not hidden in system headers, and not counted by GCC. */
bool show_headline(location_t location, bool as_error, const char *text, const char *check)
{
    const int errors = errorcount;
    const int warnings = warningcount;
    const warning_policy policy = exchange_warning_policy({false, true});
    bool shown = true;
    if (as_error)
        error_at(location, "%s [mirverify:%s]", text, check);
    else
        shown = warning_at(location, 0, "%s [mirverify:%s]", text, check);
    exchange_warning_policy(policy);
    errorcount = errors;
    warningcount = warnings;
    return shown;
}

/* The lines are made first, since running out of memory must not leave the group open. */
void show(mir_arena *arena, const mir_diagnostic *diagnostic, location_t location, bool as_error)
{
    const mir_finding *finding = diagnostic->finding;
    const char *headline = mir_headline(arena, diagnostic);
    const char *position = mir_position_line(arena, diagnostic);
    const char **remarks = MIR_NEW(arena, const char *, finding->remarks.count);
    for (unsigned i = 0; i < finding->remarks.count; i++)
        remarks[i] = mir_remark_line(arena, diagnostic, &finding->remarks.items[i]);

    auto_diagnostic_group group;
    if (!show_headline(location, as_error, headline, diagnostic->site.check))
        return;
    for (unsigned i = 0; i < finding->remarks.count; i++)
        inform(location, "%s", remarks[i]);
    inform(location, "%s", position);
    if (diagnostic->rtl)
        inform(location, "%s", diagnostic->rtl);
}

/* Whether some user cannot read the input or a header. Standard input is no file to judge by. */
bool has_private_source(const char *input)
{
    if (!input || access(input, F_OK) != 0 || mir_is_private(input))
        return true;
    for (unsigned i = 0; i < LINEMAPS_ORDINARY_USED(line_table); i++) {
        const line_map_ordinary *map = LINEMAPS_ORDINARY_MAP_AT(line_table, i);
        if (map->reason == LC_ENTER && map->to_file && mir_is_private(map->to_file))
            return true;
    }
    return false;
}

void learn_privacy(mir_unit *unit)
{
    if (!unit->knows_privacy)
        unit->has_private_source = has_private_source(unit->invocation.input);
    unit->knows_privacy = true;
}

} // namespace

void deliver_open_run(mir_unit *unit, mir_arena *scratch, mir_pass_run *run)
{
    const expanded_location spelled = expand_location(DECL_SOURCE_LOCATION(current_function_decl));
    run->file = spelled.file;
    run->line = static_cast<uint32_t>(spelled.line);
    run->column = static_cast<uint32_t>(spelled.column);
    learn_privacy(unit);
    mir_keep_open_run(unit, scratch, run);
}

void deliver_finding(mir_unit *unit, mir_arena *scratch, mir_diagnostic *diagnostic)
{
    const location_t location = location_of(diagnostic->finding);
    const expanded_location spelled = expand_location(location);
    mir_finding_site *where = &diagnostic->site;
    where->check = mir_check_name(diagnostic->finding->check);
    where->pass = diagnostic->now->pass;
    where->target = unit->compile.target;
    where->source = unit->compile.source;
    where->compiler = unit->compile.compiler;
    where->package = unit->log.package;
    where->file = spelled.file;
    diagnostic->line = static_cast<uint32_t>(spelled.line);
    diagnostic->column = static_cast<uint32_t>(spelled.column);
    diagnostic->rtl = gcc_text_of(scratch, diagnostic->finding->insn);
    mir_identify_diagnostic(scratch, diagnostic);
    if (unit->settings.log)
        learn_privacy(unit);

    const bool suppressed = mir_suppress(&unit->suppressions, where);
    ++(suppressed ? unit->coverage.suppressed : unit->coverage.findings);
    if (unit->settings.log)
        mir_log_finding(unit, scratch, diagnostic, suppressed);
    if (!suppressed && !unit->settings.quiet)
        show(scratch, diagnostic, location, unit->settings.error);
}
