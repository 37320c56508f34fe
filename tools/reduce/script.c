/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "tools/reduce/script.h"

#include <stdio.h>
#include <stdlib.h>

#include "tools/system.h"

/* Beside those that are on by default. GCC passes over one that a language lacks, with a warning
   that the original draws too. */
static const char validity_warnings[] =
    " -Wsystem-headers -Wpedantic -Wreturn-type -Wuninitialized -Wmaybe-uninitialized -Winit-self"
    " -Warray-bounds -Wnull-dereference -Wnonnull -Wsequence-point -Wstrict-aliasing -Wformat"
    " -Wimplicit -Wstrict-prototypes -Wpointer-sign -Wmain";

/* Builds that must all behave as the one at -O0 does, if they do for the original. They keep out
   undefined behaviour that no warning shows. */
static const char *const reference_options[] = {
    "-O0 -fsanitize=undefined -fno-sanitize-recover=all",
    "-O0 -fsanitize=address",
    "-O0 -ftrivial-auto-var-init=pattern",
    "-O0 -ftrivial-auto-var-init=zero",
};

static const char functions[] =
    "export LC_ALL=C MIRVERIFY='' ASAN_OPTIONS=detect_leaks=0\n"
    "work=$(mktemp -d) || exit 1\n"
    "trap 'rm -rf \"$work\"' EXIT\n"
    "compile() { timeout 300 %s%s \"$@\" %s; }\n"
    "%s() {\n"
    "    compile -fplugin=%s -fplugin-arg-mirverify-enable=%s \\\n"
    "        -fno-diagnostics-show-caret -S -o /dev/null \"$@\" 2>&1\n"
    "}\n"
    "# Each warning without its names and numbers, and each function that has no prototype.\n"
    "warnings() {\n"
    "    sed -n \"/\\[mirverify:/d; s/'[^']*'//g; s/[0-9]//g; s/.*: warning: //p\" "
    "\"$work/messages\" |\n"
    "        awk '{ print ++seen[$0], $0 }'\n"
    "    [ ! -f \"$work/declarations\" ] ||\n"
    "        sed -n 's,^/\\* .*:[OI][CF] \\*/ [^(]*[ *]\\([A-Za-z0-9_]*\\) (.*,unprototyped \\1,p' "
    "\\\n"
    "            \"$work/declarations\"\n"
    "}\n";

/* For a finding that only a solver makes. */
static const char proving_function[] =
    "log=$work/log\n"
    "verify() {\n"
    "    run_plugin -fplugin-arg-mirverify-log=\"$log\" \"$@\" || return\n"
    "    %s prove --jobs=1 --solver=%s --effort=%u \"$log\" 2>&1 >/dev/null || true\n"
    "}\n";

static const char outcome_function[] =
    "outcome() {\n"
    "    compile -w%s \"$@\" -o \"$work/program\" -Wl,--no-as-needed -lm >/dev/null 2>&1 || "
    "return\n"
    "    (cd \"$work\" && ulimit -c 0 && ulimit -f 2048 &&\n"
    "        timeout 10 %s ./program >output </dev/null; echo \"status $?\" >>output) 2>/dev/null\n"
    "    cat \"$work/output\"\n"
    "}\n";

static const char *script_functions(const reduction_test *test)
{
    mir_arena *arena = test->arena;
    const test_case *subject = test->subject;
    const char *text = mir_format(arena, functions, subject->driver, subject->options,
                                  subject->source_name, subject->solver ? "run_plugin" : "verify",
                                  quoted(arena, test->plugin), subject->check);
    if (subject->solver)
        text = mir_format(arena, "%s%s", text,
                          mir_format(arena, proving_function, quoted(arena, test->tool),
                                     subject->solver, subject->effort));
    if (!test->emulator)
        return text;
    return mir_format(
        arena, "%s%s", text,
        mir_format(arena, outcome_function, *test->emulator ? " -static" : "", test->emulator));
}

char *run_in_script(const reduction_test *test, const char *commands, int *status)
{
    const char *text = mir_format(test->arena, "%s%s\n", script_functions(test), commands);
    return shell_output(test->arena, text, status);
}

static const char *finding_lines(const reduction_test *test)
{
    mir_arena *arena = test->arena;
    const test_case *subject = test->subject;
    const char *blamed = subject->pass
                             ? mir_format(arena, ": pass '%s' ", printable(arena, subject->pass))
                             : ": function '";
    return mir_format(arena,
                      "\n# It compiles, and the same check blames the same pass.\n"
                      "verify%s%s >\"$work/messages\" || exit 1\n"
                      "grep -aF -- %s \"$work/messages\" | grep -qaF '[mirverify:%s]' || exit 1\n",
                      test->warning_options,
                      subject->is_c ? " -aux-info \"$work/declarations\"" : "",
                      quoted(arena, blamed), subject->check);
}

static const char *run_lines(const reduction_test *test)
{
    if (!test->emulator)
        return "";
    return mir_format(
        test->arena,
        "\n# It succeeds without optimisation, and goes wrong with the logged flags.\n"
        "right=$(outcome -O0) && [ \"${right##*status }\" = 0 ] || exit 1\n"
        "wrong=$(outcome) && [ \"${wrong##*status }\" = %d ] || exit 1\n"
        "[ \"$wrong\" != \"$right\" ] || exit 1\n%s",
        test->wrong_status, test->reference_runs);
}

const char *test_script(const reduction_test *test)
{
    return mir_format(test->arena,
                      "#!/bin/sh\n# Succeeds while %s, in the working directory, shows the bug.\n"
                      "%s%s\n# It draws no warning that the original does not.\n"
                      "cat >\"$work/allowed\" <<'END OF LIST'\n%sEND OF LIST\n"
                      "[ -z \"$(warnings | grep -avxFf \"$work/allowed\")\" ] || exit 1\n%s",
                      test->subject->source_name, script_functions(test), finding_lines(test),
                      test->allowed_warnings, run_lines(test));
}

static calibration explain_failure(const reduction_test *test)
{
    mir_arena *arena = test->arena;
    const test_case *subject = test->subject;
    const char *driver = printable(arena, subject->driver);
    int status = 0;
    char *output = run_in_script(test, "verify", &status);
    bool is_unchecked = strstr(output, " is not checked: ") != NULL;
    for (int shown = 0; output && *output && shown < 30; shown++)
        (void)fprintf(stderr, "%.400s\n", printable(arena, strsep(&output, "\n")));
    if (status == 126 || status == 127 || is_unchecked) {
        complain("cannot run the compiler %s with the plugin; name another with --gcc=DRIVER",
                 driver);
        return CANNOT_TRY;
    }
    complain("the finding does not reproduce with %s; it was logged by GCC %s for %s", driver,
             printable(arena, text_of(subject->finding, "compiler", "?")),
             printable(arena, text_of(subject->finding, "target", "?")));
    return NOT_REPRODUCED;
}

static bool learn_warnings(reduction_test *test, const char *options)
{
    int status = 0;
    test->warning_options = options;
    const char *commands = mir_format(test->arena, "%swarnings", finding_lines(test));
    test->allowed_warnings = run_in_script(test, commands, &status);
    return status == 0;
}

/* Null if the program cannot be built. */
static const char *outcome_with(const reduction_test *test, const char *options, int *exit_status)
{
    int status = 0;
    const char *output =
        run_in_script(test, mir_format(test->arena, "outcome %s", options), &status);
    const char *last_word = strrchr(output, ' ');
    *exit_status = last_word ? (int)strtol(last_word, NULL, 10) : -1;
    return status == 0 ? output : NULL;
}

static calibration learn_outcomes(reduction_test *test)
{
    int status = 0;
    const char *right = outcome_with(test, "-O0", &status);
    const char *wrong = outcome_with(test, "", &test->wrong_status);
    const char *obstacle = NULL;
    if (!right || !wrong)
        obstacle = "does not link into a program";
    else if (status != 0)
        obstacle = mir_format(test->arena, "ends with status %d even at -O0", status);
    else if (strcmp(right, wrong) == 0)
        obstacle = "runs with the logged flags as it does at -O0";
    if (obstacle) {
        complain("the finding reproduces, but its source %s; reduce it without --run", obstacle);
        return NOT_REPRODUCED;
    }
    test->reference_runs = "";
    for (size_t i = 0; i < sizeof reference_options / sizeof *reference_options; i++) {
        const char *other = outcome_with(test, reference_options[i], &status);
        if (other && strcmp(other, right) == 0)
            test->reference_runs =
                mir_format(test->arena, "%s[ \"$(outcome %s)\" = \"$right\" ] || exit 1\n",
                           test->reference_runs, reference_options[i]);
    }
    return CALIBRATED;
}

calibration calibrate_test(reduction_test *test)
{
    if (!learn_warnings(test, validity_warnings) && !learn_warnings(test, ""))
        return explain_failure(test);
    return test->emulator ? learn_outcomes(test) : CALIBRATED;
}
