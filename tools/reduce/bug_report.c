/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "tools/reduce/bug_report.h"

#include "tools/report/summary.h"
#include "tools/system.h"

static const char *logged(const reduction_test *test, const char *key)
{
    return printable(test->arena, text_of(test->subject->finding, key, "?"));
}

static const char *output_of(const reduction_test *test, const char *commands)
{
    int status = 0;
    return run_in_script(test, commands, &status);
}

/* The record of the same finding in the source as it is now, or null. */
static const cJSON *finding_in(const reduction_test *test, const char *log)
{
    const test_case *subject = test->subject;
    summary sum = {.arena = test->arena, .reader.is_silent = true};
    summarise_logs(&sum, (char *const *)&log, 1);
    for (unsigned i = 0; i < sum.bugs.list.count; i++) {
        const cJSON *finding = read_record_again(sum.bugs.list.items[i].places[0]->example);
        if (strcmp(text_of(finding, "check", ""), subject->check) == 0 &&
            strcmp(text_of(finding, "pass", ""), subject->pass ? subject->pass : "") == 0)
            return finding;
    }
    return NULL;
}

static const char *list_insns(mir_arena *arena, const char *title, const cJSON *insns, char mark)
{
    const char *text = mir_format(arena, "%s:\n\n", title);
    uint64_t expected = 0;
    for (const cJSON *insn = insns ? insns->child : NULL; insn; insn = insn->next) {
        text = mir_format(arena, "%s%s%c %s\n", text,
                          count_of(insn, "index") == expected ? "" : "  ...\n",
                          flag_of(insn, "changed") ? mark : ' ', text_of(insn, "text", "?"));
        expected = count_of(insn, "index") + 1;
    }
    return expected ? mir_format(arena, "%s\n", text) : "";
}

static const char *insns_section(const reduction_test *test, const char *log)
{
    mir_arena *arena = test->arena;
    const cJSON *finding = finding_in(test, log);
    if (!test->subject->pass)
        return list_insns(arena, "The insns", member(finding, "after"), ' ');
    const char *pass = logged(test, "pass");
    const char *before = mir_format(
        arena, "The insns before the pass ('-' marks those that %s changes or deletes)", pass);
    const char *after = mir_format(
        arena, "The insns after the pass ('+' marks those that %s changes or adds)", pass);
    return mir_format(arena, "%s%s", list_insns(arena, before, member(finding, "before"), '-'),
                      list_insns(arena, after, member(finding, "after"), '+'));
}

static const char *runs_section(const reduction_test *test)
{
    const test_case *subject = test->subject;
    const char *text = "";
    for (int is_right = 0; test->emulator && is_right <= 1; is_right++) {
        const char *more = is_right ? " -O0" : "";
        text = mir_format(test->arena, "%s$ %s%s%s%s %s -lm && %s%s./a.out; echo status $?\n%s\n",
                          text, subject->driver, subject->options, more,
                          *test->emulator ? " -static" : "", subject->source_name, test->emulator,
                          *test->emulator ? " " : "",
                          output_of(test, mir_format(test->arena, "outcome%s", more)));
    }
    return text;
}

static const char *introduction(const reduction_test *test, const char *progress)
{
    return mir_format(
        test->arena,
        "Summary: %s\nComponent: rtl-optimization (or target, if the pass is the target's)\n"
        "Keywords: wrong-code\nVersion: %s\nTarget: %s\n\n"
        "mirverify " MIR_VERSION
        ", a plugin that verifies RTL after each pass, reports this in %s,\n"
        "at %s:%ju.\nThe test case %s. The same check blames the same pass, and it\ndraws no %s"
        "warning that the original does not. %s\n\n",
        logged(test, "message"), logged(test, "compiler"), logged(test, "target"),
        logged(test, "package"), logged(test, "file"),
        (uintmax_t)count_of(test->subject->finding, "line"), progress,
        *test->warning_options ? "" : "default ",
        test->emulator ? "It runs correctly at -O0, and wrongly with the\nflags below."
                       : "It has not been run.");
}

const char *write_bug_report(const reduction_test *test, const char *source, const char *progress,
                             const char *scratch)
{
    mir_arena *arena = test->arena;
    const test_case *subject = test->subject;
    const char *log = mir_format(arena, "%s/log", scratch);
    const char *warning =
        output_of(test, mir_format(arena, "log=%s; verify -fplugin-arg-mirverify-log=$log", log));
    return mir_format(arena,
                      "%s$ cat %s\n%s\n%s$ %s%s -S %s\n\nWith -fplugin=mirverify added%s:\n\n%s\n%s"
                      "The assembly, with -g0 added:\n\n%s\n$ %s -v\n%s",
                      introduction(test, progress), subject->source_name, source,
                      runs_section(test), subject->driver, subject->options, subject->source_name,
                      subject->solver ? ", and 'mirverify prove' run on its log" : "", warning,
                      insns_section(test, log), output_of(test, "compile -w -g0 -fno-lto -S -o -"),
                      subject->driver,
                      output_of(test, mir_format(arena, "%s -v 2>&1", subject->driver)));
}
