/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The injector's arguments, and how it gets to run inside a pass. */
#include "testsuite/injector/injector.h"

#include "context.h"
#include "diagnostic-core.h"
#include "dumpfile.h"
#include "plugin.h"
#include "print-rtl.h"

__attribute__((visibility("default"))) int plugin_is_GPL_compatible;

static const char usage[] =
    "Arguments, each after -fplugin-arg-inject-:\n"
    "  pass=NAME      the pass to damage RTL in, as -fdump-rtl- spells it\n"
    "  fault=KIND     one of the kinds below; it is planted once\n"
    "  function=NAME  only in this function\n"
    "  nth=N          at the Nth place where it fits, not the first\n"
    "  seed=N         at a random place, with random details\n"
    "  stop=yes|no    end the compile once the next pass has been announced, before GCC trips\n"
    "                 over the damage; the default is yes, but no for well-formed faults\n"
    "  verbose        show the insn at the fault\n"
    "  survey[=N]     plant nothing, and list where each well-formed fault fits, in functions of\n"
    "                 at least N insns\n";

struct family {
    const fault_table &faults;
    const char *title;
    bool well_formed;
};

static const family families[] = {
    {control_faults, "Control flow", false},
    {operand_faults, "Operands", false},
    {liveness_faults, "Liveness", false},
    {frame_faults, "Frames", false},
    {packet_faults, "Packets", false},
    {mangling_faults, "Junk", false},
    {expression_faults, "Well-formed, in one instruction", true},
    {flow_faults, "Well-formed, between instructions", true},
    {memory_faults, "Well-formed, in memory", true},
    {float_faults, "Well-formed, in floating point", true},
    {speculation_faults, "Well-formed, by speculation", true},
    {vector_faults, "Well-formed, in the configuration of a vector unit", true},
    {rare_faults, "Well-formed, in a value that is loaded or passed in", true},
};

static struct {
    std::string pass, function, stop;
    const fault *kind;
    bool well_formed, verbose, survey;
    size_t least_length;
    site chooser;
} settings;

static bool planted;

static std::string dump_name(opt_pass *pass)
{
    if (pass->type != RTL_PASS || pass->static_pass_number <= 0)
        return pass->name;
    return g->get_dumps()->get_dump_file_info(pass->static_pass_number)->swtch + strlen("rtl-");
}

static const char *symbol_of(function *fun)
{
    return IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(fun->decl));
}

static void plant()
{
    site &at = settings.chooser;
    for (rtx_insn *insn : at.shuffled(all_insns())) {
        at.insn = insn;
        rtx before = settings.verbose ? copy_rtx(PATTERN(insn)) : nullptr;
        planted = settings.kind->plant(at);
        if (planted && settings.verbose) {
            fprintf(stderr, "inject: %s at insn %d of %s, which was\n", settings.kind->name,
                    INSN_UID(insn), symbol_of(cfun));
            print_rtl_single(stderr, before);
            if (settings.well_formed)
                print_rtl_single(stderr, insn);
        }
        if (planted)
            return;
    }
}

static bool fits_somewhere(const fault &kind, const std::vector<rtx_insn *> &insns)
{
    site at = {nullptr, false, 0, UINT_MAX, false};
    for (size_t i = 0; i < insns.size() && !at.offered; i++) {
        at.insn = insns[i];
        kind.plant(at);
    }
    return at.offered;
}

static void survey(opt_pass *pass)
{
    std::vector<rtx_insn *> insns = all_insns();
    auto is_real = [](rtx_insn *insn) { return NONDEBUG_INSN_P(insn); };
    if (size_t(std::count_if(insns.begin(), insns.end(), is_real)) < settings.least_length)
        return;
    printf("site %s %s %s", reload_completed ? "late" : "early", dump_name(pass).c_str(),
           symbol_of(cfun));
    for (const family &each : families)
        for (const fault &kind : each.faults)
            if (each.well_formed && fits_somewhere(kind, insns))
                printf(" %s", kind.name);
    printf("\n");
}

/* GCC has no hook at the end of a pass, and one at the start of the next would be too late for its
   dumps and its own checks. So the pass object is lent a virtual table with another `execute`. This
   relies on the Itanium C++ ABI, in which a pointer to a virtual member holds the slot's offset. */
typedef unsigned (*execute_function)(opt_pass *, function *);
static void **own_table;

static void **&table_of(opt_pass *pass)
{
    return *reinterpret_cast<void ***>(pass);
}

static void divert(opt_pass *pass, execute_function instead)
{
    enum { HEADER_SLOTS = 2, MOST_SLOTS = 16 };
    static void *lent_table[MOST_SLOTS];
    auto member = &opt_pass::execute;
    uintptr_t offset;
    memcpy(&offset, &member, sizeof offset);
    size_t slot = HEADER_SLOTS + offset / sizeof(void *);

    own_table = table_of(pass);
    std::copy_n(own_table - HEADER_SLOTS, slot, lent_table);
    lent_table[slot] = reinterpret_cast<void *>(instead);
    table_of(pass) = lent_table + HEADER_SLOTS;
}

static unsigned execute_and_damage(opt_pass *pass, function *fun)
{
    table_of(pass) = own_table;
    unsigned to_do = pass->execute(fun);
    if (settings.survey)
        survey(pass);
    else
        plant();
    if (planted && settings.stop == "yes") {
        flag_checking = 0;
        return 0;
    }
    return to_do;
}

static unsigned end_compile(opt_pass *, function *)
{
    invoke_plugin_callbacks(PLUGIN_FINISH_UNIT, nullptr);
    invoke_plugin_callbacks(PLUGIN_FINISH, nullptr);
    exit(seen_error() ? FATAL_EXIT_CODE : SUCCESS_EXIT_CODE);
}

/* What "expand" makes has nothing to be compared with, and "ira" is a part of "reload". */
static bool is_surveyed(opt_pass *pass)
{
    for (const char *name : {"expand", "ira", "final", "dfinish"})
        if (dump_name(pass) == name)
            return false;
    return pass->static_pass_number > 0 && !pass->sub;
}

static bool is_wanted(opt_pass *pass)
{
    if (pass->type != RTL_PASS || !cfun)
        return false;
    if (settings.survey)
        return is_surveyed(pass);
    return dump_name(pass) == settings.pass &&
           (settings.function.empty() || settings.function == symbol_of(cfun) ||
            settings.function == function_name(cfun));
}

static void before_pass(void *event, void *)
{
    opt_pass *pass = static_cast<opt_pass *>(event);
    if (planted && settings.stop == "yes")
        divert(pass, end_compile);
    else if (!planted && is_wanted(pass))
        divert(pass, execute_and_damage);
}

static void at_finish(void *, void *)
{
    if (settings.kind && !planted)
        fprintf(stderr, "inject: no place for %s in pass %s\n", settings.kind->name,
                settings.pass.c_str());
}

static void print_help()
{
    fputs(usage, stdout);
    for (const family &each : families) {
        printf("%s:\n", each.title);
        for (const fault &kind : each.faults)
            printf("  %-22s %s\n", kind.name, kind.meaning);
    }
}

static bool select_fault(const std::string &name)
{
    for (const family &each : families)
        for (const fault &kind : each.faults)
            if (name == kind.name) {
                settings.kind = &kind;
                settings.well_formed = each.well_formed;
            }
    return settings.kind;
}

static bool read_argument(const std::string &key, const std::string &value)
{
    char *end;
    uint64_t number = strtoull(value.c_str(), &end, 10);
    bool is_number = !value.empty() && !*end;
    if (key == "fault")
        return select_fault(value);
    if (key == "pass")
        settings.pass = value;
    else if (key == "function")
        settings.function = value;
    else if (key == "stop" && (value == "yes" || value == "no"))
        settings.stop = value;
    else if (key == "nth" && is_number && number > 0)
        settings.chooser.to_decline = number - 1;
    else if (key == "seed" && is_number) {
        settings.chooser.seeded = true;
        settings.chooser.state = number;
    } else if (key == "verbose")
        settings.verbose = true;
    else if (key == "survey" && (is_number || value.empty())) {
        settings.survey = true;
        settings.least_length = number;
    } else if (key == "help")
        print_help();
    else
        return false;
    return true;
}

__attribute__((visibility("default"))) int plugin_init(plugin_name_args *plugin,
                                                       plugin_gcc_version *)
{
    for (int i = 0; i < plugin->argc; i++) {
        const char *value = plugin->argv[i].value ? plugin->argv[i].value : "";
        if (!read_argument(plugin->argv[i].key, value)) {
            fprintf(stderr, "inject: %s=%s is not understood; see -fplugin-arg-inject-help\n",
                    plugin->argv[i].key, value);
            return 1;
        }
    }
    if (settings.pass.empty() != !settings.kind) {
        fputs("inject: pass= and fault= go together\n", stderr);
        return 1;
    }
    if (settings.stop.empty())
        settings.stop = settings.well_formed ? "no" : "yes";
    register_callback(plugin->base_name, PLUGIN_PASS_EXECUTION, before_pass, nullptr);
    register_callback(plugin->base_name, PLUGIN_FINISH, at_finish, nullptr);
    return 0;
}
