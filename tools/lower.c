/* SPDX-License-Identifier: GPL-3.0-or-later */
/* `lower` runs reference passes, and has the verifier and the comparison judge each one. */
#include <stdio.h>

#include "core/passes/passes.h"
#include "core/text/print.h"
#include "targets/targets.h"
#include "tools/warnings.h"

typedef MIR_LIST(const mir_pass *) pass_list;

static const mir_pass *pass_named(const char *name, size_t length)
{
    for (const mir_pass *pass = mir_passes; pass->name; pass++)
        if (strlen(pass->name) == length && memcmp(pass->name, name, length) == 0)
            return pass;
    fprintf(stderr, "mirverify: unknown pass '%.*s'; the valid ones are", (int)length, name);
    for (const mir_pass *pass = mir_passes; pass->name; pass++)
        fprintf(stderr, "%s %s", pass == mir_passes ? "" : ",", pass->name);
    fputc('\n', stderr);
    return NULL;
}

static bool read_passes(session *self, pass_list *passes)
{
    for (const char *name = self->passes;; name++) {
        size_t length = strcspn(name, ",");
        const mir_pass *pass = pass_named(name, length);
        if (!pass)
            return false;
        *MIR_PUSH(&self->pool.arena, passes) = pass;
        name += length;
        if (!*name)
            return true;
    }
}

static const mir_target *target_named(const char *name)
{
    for (const mir_target *const *target = mir_targets; *target; target++)
        if (strcmp((*target)->name, name) == 0)
            return *target;
    fprintf(stderr, "mirverify: unknown target '%s'; the valid ones are", name);
    for (const mir_target *const *target = mir_targets; *target; target++)
        fprintf(stderr, "%s %s", target == mir_targets ? "" : ",", (*target)->name);
    fputc('\n', stderr);
    return NULL;
}

/* A file that names no target starts from the chosen one's machine, if it has one. */
static bool load_for_target(session *self, input *file)
{
    const mir_target *target = self->target ? target_named(self->target) : NULL;
    if (self->target && !target)
        return false;
    self->reader.default_target = target && target->default_machine ? target : NULL;
    if (!load_input(self, self->files[0], file))
        return false;
    mir_function *function = file->source.function;
    if (target && mir_phis(target) != mir_phis(function->target) && mir_has_phis(function)) {
        print_about_function(file, "error", "its phis are laid out for target '%s', not '%s'",
                             function->target->name, target->name);
        return false;
    }
    if (target)
        function->target = target;
    if (!(function->properties & MIR_SSA) && !mir_has_phis(function))
        function->properties |= MIR_NO_PHIS;
    return true;
}

static bool needs_are_met(const input *file, const pass_list *passes)
{
    uint32_t properties = file->source.function->properties;
    for (unsigned i = 0; i < passes->count && !(properties & MIR_FAILED_ISEL); i++) {
        const mir_pass *pass = passes->items[i];
        uint32_t missing = pass->needs & ~properties;
        if (missing) {
            print_about_function(file, "error", "pass '%s' needs the property '%s', which %s",
                                 pass->name, mir_property_name((unsigned)__builtin_ctz(missing)),
                                 i ? "the passes before it do not leave" : "the function lacks");
            return false;
        }
        properties = mir_properties_after(pass, properties);
    }
    return true;
}

/* Returns whether `now` is sound. */
static bool judge(session *self, const input *file, mir_subject *before, mir_subject *now)
{
    mir_arena_reset(&self->scratch);
    mir_outcome outcome = verify_subject(self, before, now, NULL);
    print_findings(self, NULL, file, now->function, &outcome);
    if (outcome.comparison.verdict == MIR_UNDECIDED && !outcome.findings.list.count)
        print_about_function(file, "note", "the comparison across pass '%s' is undecided: %s",
                             now->function->pass, outcome.comparison.reason);
    return outcome.findings.list.count == 0;
}

static void report(session *self, const input *file, const mir_pass *pass,
                   const mir_pass_result *result)
{
    const mir_machine *machine = file->source.function->machine;
    if (result->failure)
        print_about_insn(
            self, file, result->insn, result->function ? "warning" : "error",
            mir_format(&self->scratch, "pass '%s' %s%s%s", pass->name, result->failure,
                       result->insn ? ": " : "",
                       result->insn ? mir_show_insn(&self->scratch, machine, result->insn) : ""));
    else if (result->lost_locations)
        print_about_function(file, "note", "pass '%s' loses %u source location%s", pass->name,
                             result->lost_locations, result->lost_locations == 1 ? "" : "s");
    else if (self->stats)
        print_about_function(file, "note", "pass '%s' leaves %u insns", pass->name,
                             result->function->item_count);
}

static int lower_file(session *self)
{
    pass_list passes = {0};
    input file;
    if (!self->passes)
        return usage_error("--passes is missing");
    if (!read_passes(self, &passes) || !load_for_target(self, &file) ||
        !needs_are_met(&file, &passes))
        return STATUS_BAD_INPUT;
    if (!judge(self, &file, NULL, &file.subject))
        return STATUS_FINDINGS;
    mir_subject now = file.subject;
    int status = STATUS_CLEAN;
    for (unsigned i = 0; i < passes.count && !(now.function->properties & MIR_FAILED_ISEL); i++) {
        mir_pass_result result =
            mir_run_pass(passes.items[i], &self->pool, now.function, self->options.lost_location);
        report(self, &file, passes.items[i], &result);
        if (!result.function)
            return STATUS_BAD_INPUT;
        mir_subject before = now;
        now = (mir_subject){.function = result.function, .arena = &self->pool.arena};
        if (result.failure)
            status = STATUS_FINDINGS;
        if (!judge(self, &file, &before, &now))
            return STATUS_FINDINGS;
    }
    print_function(self, now.function);
    return status;
}

int lower_command(int argc, char **argv)
{
    return run_session(&(session_command){TAKES_CHECKS | TAKES_PASSES, 1, lower_file}, argc, argv);
}
