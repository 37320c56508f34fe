/* SPDX-License-Identifier: GPL-3.0-or-later */
/* `mirverify report`. */
#include "tools/report/report.h"

#include <getopt.h>

#include "tools/command.h"
#include "tools/report/strays.h"
#include "tools/system.h"

typedef struct report_format {
    const char *name;
    void (*print)(const report *whole);
} report_format;

static const report_format formats[] = {{"text", print_text_report},
                                        {"json", print_json_report},
                                        {"html", print_html_report},
                                        {"sarif", print_sarif_report},
                                        {0}};

typedef struct report_request {
    const report_format *format;
    MIR_LIST(char *) baselines;
    mir_suppressions suppressions;
    report_rules rules;
    const char *source_root;
    bool is_strict;
} report_request;

static int read_option(mir_arena *arena, report_request *request, int option, char **argv)
{
    const char *path = NULL;
    if ((option == 'b' || option == 's' || option == 'r') && !read_path_option(arena, &path))
        return STATUS_BAD_INPUT;
    switch (option) {
    case 'b':
        *MIR_PUSH(arena, &request->baselines) = (char *)path;
        return STATUS_CLEAN;
    case 's':
        return load_suppressions(arena, path, &request->suppressions) ? STATUS_CLEAN
                                                                      : STATUS_BAD_INPUT;
    case 'r':
        request->source_root = path;
        return STATUS_CLEAN;
    case 'f':
        for (request->format = formats; request->format->name; request->format++)
            if (strcmp(request->format->name, optarg) == 0)
                return STATUS_CLEAN;
        return usage_error("unknown format '%s'; there are text, json, html and sarif", optarg);
    case 'F':
        request->rules.fails_only_on_new = strcmp(optarg, "new") == 0;
        if (!request->rules.fails_only_on_new && strcmp(optarg, "any") != 0)
            return usage_error("--fail-on takes 'any' or 'new', not '%s'", optarg);
        return STATUS_CLEAN;
    case 'S':
        request->is_strict = true;
        return STATUS_CLEAN;
    default:
        return option_error(option, argv);
    }
}

static int read_options(mir_arena *arena, report_request *request, int argc, char **argv)
{
    static const struct option options[] = {{"format", required_argument, NULL, 'f'},
                                            {"baseline", required_argument, NULL, 'b'},
                                            {"suppress", required_argument, NULL, 's'},
                                            {"fail-on", required_argument, NULL, 'F'},
                                            {"strict", no_argument, NULL, 'S'},
                                            {"source-root", required_argument, NULL, 'r'},
                                            {0}};
    for (int option; (option = getopt_long(argc, argv, ":", options, NULL)) != -1;)
        if (read_option(arena, request, option, argv) != STATUS_CLEAN)
            return STATUS_BAD_INPUT;
    return optind < argc ? STATUS_CLEAN : usage_error("no log folder was given");
}

static int report_logs(mir_arena *arena, int argc, char **argv)
{
    report_request request = {.format = formats, .source_root = "."};
    if (read_options(arena, &request, argc, argv) != STATUS_CLEAN)
        return STATUS_BAD_INPUT;
    baseline earlier = {.logs.arena = arena};
    baseline *old = request.baselines.count ? &earlier : NULL;
    /* The baseline has its own copy: an entry that only it needs is unused. */
    for (unsigned i = 0; old && i < request.suppressions.count; i++)
        *MIR_PUSH(arena, &old->logs.suppressions) = request.suppressions.items[i];
    summary sum = {.arena = arena, .suppressions = request.suppressions, .baseline = old};
    if ((old && !read_baseline(old, request.baselines.items, (int)request.baselines.count)) ||
        !summarise_logs(&sum, argv + optind, argc - optind))
        return STATUS_BAD_INPUT;
    if (old)
        conclude_baseline(old);
    find_stray_logs(&sum, old ? &old->logs : NULL);
    if (request.is_strict)
        add_strict_problems(&sum);
    report whole = make_report(&sum, old, request.rules);
    whole.source_root = absolute_path(arena, request.source_root);
    request.format->print(&whole);
    return whole.exit_status;
}

int report_command(int argc, char **argv)
{
    return with_arena(report_logs, argc, argv);
}
