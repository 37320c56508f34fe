/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Where the loader enters the part, and where GCC's events arrive. */
extern "C" {
#include "plugin/log/loss.h"
#include "plugin/unit/guard.h"
#include "plugin/part.h"
#include "plugin/unit/command_line.h"
}

#include "plugin/hooks/observer.h"
#include "plugin/import.h"

#include "langhooks.h"
#include "opts.h"
#include "plugin-version.h"
#include "toplev.h"
#include "version.h"

namespace
{

mir_unit unit;
/* The link-time compiler forks, and its children leave through `exit` too. */
pid_t compiler_process;

bool guard(void (*work)(void *), void *argument = nullptr)
{
    mir_arena *const arenas[] = {&unit.arena, nullptr};
    return mir_guard(work, argument, arenas) == MIR_FINISHED;
}

void read_invocation()
{
    for (unsigned i = 0; i < save_decoded_options_count; i++) {
        const cl_decoded_option &decoded = save_decoded_options[i];
        mir_compiler_option option = {{}, decoded.opt_index == OPT_SPECIAL_input_file};
        for (size_t word = 0; word < decoded.canonical_option_num_elements; word++)
            option.words[word] = decoded.canonical_option[word];
        if (option.words[0])
            *MIR_PUSH(&unit.arena, &unit.invocation.options) = option;
    }
}

bool is_own_option(const cl_decoded_option &option)
{
    return (option.opt_index == OPT_fplugin_ || option.opt_index == OPT_fplugin_arg_) &&
           mir_is_own_option(option.canonical_option[0]);
}

/* GCC copies these options into debug information, LTO objects and -frecord-gcc-switches. The
   driver adds -iplugindir whenever there is a plugin. */
void hide_own_options()
{
    bool alone = true;
    for (unsigned i = 0; i < save_decoded_options_count; i++)
        alone &= save_decoded_options[i].opt_index != OPT_fplugin_ ||
                 is_own_option(save_decoded_options[i]);
    unsigned kept = 0;
    for (unsigned i = 0; i < save_decoded_options_count; i++) {
        const cl_decoded_option &option = save_decoded_options[i];
        if (!is_own_option(option) && !(alone && option.opt_index == OPT_iplugindir_))
            save_decoded_options[kept++] = option;
    }
    save_decoded_options_count = kept;
}

void configure(void *problem)
{
    read_invocation();
    *static_cast<const char **>(problem) = mir_configure_unit(&unit);
}

/* GCC sends no event when a fatal error ends the compile. One that crashed stays unfinished. */
void on_process_exit(int status, void *)
{
    bool failed = status != SUCCESS_EXIT_CODE;
    if (status != ICE_EXIT_CODE && getpid() == compiler_process)
        guard([](void *flag) { mir_end_unit(&unit, *static_cast<bool *>(flag)); }, &failed);
}

/* Under -pipe, an assembler that refuses its options closes the pipe, as in a probe of configure.
   That is an ordinary failure. The signal arrives inside `write`, so allocating is safe. */
void on_broken_pipe(int number)
{
    on_process_exit(FATAL_EXIT_CODE, nullptr);
    signal(number, SIG_DFL);
    raise(number);
}

void begin_unit(void *problem)
{
    *static_cast<const char **>(problem) = choose_passes(&unit);
    unit.invocation.language = lang_hooks.name;
    unit.invocation.input = num_in_fnames && *in_fnames[0] ? in_fnames[0] : main_input_filename;
    unit.compile.source = main_input_filename && *main_input_filename ? main_input_filename : "-";
    unit.compile.target = MIR_TRIPLE;
    unit.compile.compiler =
        mir_format(&unit.arena, "%s %.*s", version_string,
                   static_cast<int>(strlen(pkgversion_string)) - 1, pkgversion_string);
    mir_begin_unit(&unit);
}

void on_start_unit(void *, void *)
{
    const char *problem = nullptr;
    if (!guard(begin_unit, static_cast<void *>(&problem))) {
        if (unit.settings.log)
            mir_mark_loss(unit.settings.log);
        return;
    }
    if (problem)
        error_at(UNKNOWN_LOCATION, "mirverify: %s", problem);
    compiler_process = getpid();
    on_exit(on_process_exit, nullptr);
    if (unit.settings.log && signal(SIGPIPE, on_broken_pipe) == SIG_IGN)
        signal(SIGPIPE, SIG_IGN);
    start_observing(&unit);
}

void on_pass_execution(void *pass, void *)
{
    observe_before_pass(static_cast<const opt_pass *>(pass));
}

void on_parsing_done(void *, void *)
{
    count_unstarted_functions();
}

void on_finish(void *, void *)
{
    stop_observing();
    /* The whole-program stage of a link makes no code, and preprocessing starts no unit. */
    if (unit.settings.stats && compiler_process && !flag_wpa)
        mir_print_stats(&unit);
    if (unit.settings.error && unit.coverage.findings)
        error_at(UNKNOWN_LOCATION, "mirverify: findings fail the compile, as %qs asks", "error");
}

} // namespace

extern "C" __attribute__((visibility("default"))) int MIR_PART_ENTRY(plugin_name_args *plugin,
                                                                     plugin_gcc_version *running)
{
    /* The loader has matched the rest. */
    if (strcmp(running->datestamp, gcc_version.datestamp) != 0)
        return MIR_WRONG_COMPILER;
    const char *problem = nullptr;
    if (!guard(configure, static_cast<void *>(&problem)))
        return MIR_CANNOT_START;
    if (problem) {
        error_at(UNKNOWN_LOCATION, "mirverify: %s", problem);
        return 0;
    }
    hide_own_options();
    static plugin_info about = {MIR_VERSION, "see -fplugin-arg-mirverify-help"};
    register_callback(plugin->base_name, PLUGIN_INFO, nullptr, &about);
    register_callback(plugin->base_name, PLUGIN_START_UNIT, on_start_unit, nullptr);
    register_callback(plugin->base_name, PLUGIN_PASS_EXECUTION, on_pass_execution, nullptr);
    register_callback(plugin->base_name, PLUGIN_ALL_IPA_PASSES_START, on_parsing_done, nullptr);
    register_callback(
        plugin->base_name, PLUGIN_GGC_START, [](void *, void *) { import_forget_addresses(); },
        nullptr);
    register_callback(plugin->base_name, PLUGIN_FINISH, on_finish, nullptr);
    return 0;
}
