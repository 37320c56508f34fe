/* SPDX-License-Identifier: GPL-3.0-or-later */
/* `mirverify report`. */
#include "tools/report/report.h"

#include <getopt.h>
#include <stdio.h>

#include "tools/command.h"
#include "tools/system.h"

typedef void report_printer(mir_arena *arena, const cJSON *report);

static void print_json_report(mir_arena *arena, const cJSON *report)
{
    char *text = cJSON_Print(report);
    if (!text)
        mir_arena_exhausted(arena);
    puts(text);
}

static report_printer *printer_named(const char *format)
{
    if (strcmp(format, "text") == 0)
        return print_text_report;
    if (strcmp(format, "json") == 0)
        return print_json_report;
    return strcmp(format, "html") == 0 ? print_html_report : NULL;
}

typedef struct report_request {
    report_printer *print;
    MIR_LIST(char *) baselines;
    mir_suppressions suppressions;
} report_request;

static int read_options(mir_arena *arena, report_request *request, int argc, char **argv)
{
    static const struct option options[] = {{"format", required_argument, NULL, 'f'},
                                            {"baseline", required_argument, NULL, 'b'},
                                            {"suppress", required_argument, NULL, 's'},
                                            {0}};
    for (int option; (option = getopt_long(argc, argv, ":", options, NULL)) != -1;) {
        if (option == 'b') {
            *MIR_PUSH(arena, &request->baselines) = optarg;
        } else if (option == 's') {
            if (!load_suppressions(arena, optarg, &request->suppressions))
                return STATUS_BAD_INPUT;
        } else if (option == 'f') {
            request->print = printer_named(optarg);
            if (!request->print)
                return usage_error("unknown format '%s'; there are text, json and html", optarg);
        } else {
            return option_error(option, argv);
        }
    }
    return optind < argc ? STATUS_CLEAN : usage_error("no log folder was given");
}

/* With its own copy of the suppressions: an entry that only the baseline needs is unused. */
static bool read_baseline(const report_request *request, summary *baseline)
{
    for (unsigned i = 0; i < request->suppressions.count; i++)
        *MIR_PUSH(baseline->arena, &baseline->suppressions) = request->suppressions.items[i];
    if (!summarise_logs(baseline, request->baselines.items, (int)request->baselines.count))
        return false;
    if (baseline->checked || baseline->findings || baseline->suppressed)
        return true;
    complain("nothing was checked in the baseline");
    return false;
}

static int report(mir_arena *arena, int argc, char **argv)
{
    report_request request = {.print = print_text_report};
    if (read_options(arena, &request, argc, argv) != STATUS_CLEAN)
        return STATUS_BAD_INPUT;
    summary baseline = {.arena = arena};
    summary sum = {.arena = arena, .suppressions = request.suppressions};
    if ((request.baselines.count && !read_baseline(&request, &baseline)) ||
        !summarise_logs(&sum, argv + optind, argc - optind))
        return STATUS_BAD_INPUT;
    cJSON *document = make_report(&sum, request.baselines.count ? &baseline : NULL);
    request.print(arena, document);
    bool clean = strcmp(text_of(document, "verdict", ""), "clean") == 0;
    if (sum.findings)
        return STATUS_FINDINGS;
    return clean ? STATUS_CLEAN : STATUS_BAD_INPUT;
}

int report_command(int argc, char **argv)
{
    return with_arena(report, argc, argv);
}
