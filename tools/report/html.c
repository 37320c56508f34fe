/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The report as one page that needs no other file and runs no script. Text from the logs reaches
   it only through `element`, and never goes into an attribute. */
#include <inttypes.h>
#include <stdio.h>

#include "tools/report/report.h"

enum { ROWS_SHOWN = 200 };

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" "
    "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
    "<title>mirverify report</title>\n<style>\n"
    ":root{color-scheme:light dark;--line:#8885;--faint:#8881}\n"
    "body{font:15px/1.45 system-ui,sans-serif;max-width:90rem;margin:2rem auto;padding:0 1rem;"
    "overflow-wrap:anywhere}\n"
    "h2{margin-top:2.2rem}h3{font-size:1.05rem;margin:1rem 0 .3rem}h4{margin:.8rem 0 .3rem}\n"
    "table{border-collapse:collapse}\n"
    "th,td{text-align:left;vertical-align:top;padding:.2rem .6rem;"
    "border-bottom:1px solid var(--line)}\n"
    "th,.id,.count{white-space:nowrap}.count{text-align:right}\n"
    "code,.id,.insns{font:13px/1.45 ui-monospace,monospace}\n"
    "section{border:1px solid var(--line);border-radius:6px;padding:0 1rem 1rem;margin:1rem 0}\n"
    ".verdict{font-size:1.2rem;font-weight:600}.verdict::first-letter{text-transform:uppercase}\n"
    ".sides{display:grid;grid-template-columns:repeat(auto-fit,minmax(20rem,1fr));gap:1rem}\n"
    ".insns{width:100%;background:var(--faint)}.insns "
    "td{border:0;padding-left:3rem;text-indent:-2.4rem}\n"
    ".before .changed{background:#e5484d33}.after .changed{background:#30a46c33}\n"
    ".named{font-weight:700;box-shadow:inset 4px 0 #e08a00}\n"
    "dl{display:grid;grid-template-columns:max-content 1fr;gap:.2rem 1rem}dd{margin:0}"
    "dt{font-weight:600}\n"
    "</style>\n</head>\n<body>\n<h1>mirverify report</h1>\n";

/* `tag` may be followed by attributes. */
static void element(mir_arena *arena, const char *tag, const char *text)
{
    mir_arena_mark mark = mir_arena_here(arena);
    printf("<%s>", tag);
    for (const char *at = printable(arena, text); *at; at++) {
        if (strchr("<>&\"'", *at))
            printf("&#%d;", *at);
        else
            putchar(*at);
    }
    printf("</%.*s>", (int)strcspn(tag, " "), tag);
    mir_arena_release(arena, mark);
}

static void count_cell(uint64_t count)
{
    printf("<td class=\"count\">%" PRIu64 "</td>", count);
}

static void print_field(mir_arena *arena, const char *label, const char *text)
{
    if (!text)
        return;
    printf("<dt>%s</dt><dd>", label);
    element(arena, "code", text);
    puts("</dd>");
}

static void print_side(mir_arena *arena, const char *side, const char *title, const cJSON *insns)
{
    printf("<div class=\"%s\"><h4>%s</h4><table class=\"insns\">\n", side, title);
    uint64_t expected = 0;
    const cJSON *insn = NULL;
    cJSON_ArrayForEach(insn, insns)
    {
        if (count_of(insn, "index") != expected)
            puts("<tr><td>&vellip;</td></tr>");
        expected = count_of(insn, "index") + 1;
        printf("<tr class=\"%s %s\">", flag_of(insn, "changed") ? "changed" : "kept",
               flag_of(insn, "named") ? "named" : "other");
        element(arena, "td", text_of(insn, "text", "?"));
        puts("</tr>");
    }
    if (!expected)
        puts("<tr><td>No capture.</td></tr>");
    puts("</table></div>");
}

static void end_rows(const cJSON *next, const cJSON *all)
{
    puts("</table>");
    if (next)
        printf("<p>And %d more, which the JSON report lists.</p>\n",
               cJSON_GetArraySize(all) - ROWS_SHOWN);
}

static void print_places(mir_arena *arena, const cJSON *places)
{
    puts("<h4>Places</h4><table><tr><th>ID</th><th>Position</th><th>Function</th>"
         "<th>Findings</th><th>Packages</th></tr>");
    const cJSON *row = places->child;
    for (int i = 0; row && i < ROWS_SHOWN; i++, row = row->next) {
        printf("<tr>");
        element(arena, "td class=\"id\"", text_of(row, "id", "?"));
        element(arena, "td", text_of(row, "position", "?"));
        element(arena, "td", text_of(row, "function", "?"));
        count_cell(number_in(member(row, "findings")));
        element(arena, "td", first_names(arena, member(row, "packages")));
        puts("</tr>");
    }
    end_rows(row, places);
}

static void print_details(mir_arena *arena, const cJSON *found)
{
    const cJSON *example = member(found, "example");
    puts("<dl>");
    const cJSON *note = NULL;
    cJSON_ArrayForEach(note, member(example, "notes"))
    {
        print_field(arena, "Note", cJSON_GetStringValue(note));
    }
    print_field(arena, "Insn", text_of(example, "rtl", NULL));
    print_field(arena, "Compilers", first_names(arena, member(found, "compilers")));
    print_field(arena, "Source", text_of(found, "reproducer", NULL));
    print_field(arena, "No source", text_of(example, "no-reproducer", NULL));
    print_field(arena, "Old IR", text_of(found, "before-mir", NULL));
    print_field(arena, "New IR", text_of(found, "after-mir", NULL));
    puts("</dl>");
}

static void print_bug(mir_arena *arena, const cJSON *found)
{
    const cJSON *example = member(found, "example");
    const char *id = text_of(found, "id", "");
    printf("<section id=\"bug-%s\">\n", id);
    element(arena, "h3",
            mir_format(arena, "%s: %s [mirverify:%s]", id, text_of(found, "message", "?"),
                       text_of(found, "check", "?")));
    element(arena, "p", spread_line(arena, found));
    puts("<div class=\"sides\">");
    print_side(arena, "before", "Before the pass", member(example, "before"));
    print_side(arena, "after", "After the pass", member(example, "after"));
    puts("</div>");
    print_details(arena, found);
    print_places(arena, member(found, "places"));
    puts("</section>");
}

static void print_bugs(mir_arena *arena, const char *title, const cJSON *bugs)
{
    if (!bugs || !bugs->child)
        return;
    bool has_status = member(bugs->child, "status") != NULL;
    printf("<h2>%s</h2>\n<table><tr><th>Bug</th>%s<th>Pass</th><th>Check</th><th>Target</th>"
           "<th>Packages</th><th>Findings</th></tr>\n",
           title, has_status ? "<th>Status</th>" : "");
    const cJSON *found = NULL;
    cJSON_ArrayForEach(found, bugs)
    {
        const char *id = text_of(found, "id", "");
        printf("<tr><td class=\"id\"><a href=\"#bug-%s\">%s</a></td>", id, id);
        if (has_status)
            element(arena, "td", text_of(found, "status", ""));
        element(arena, "td", text_of(found, "pass", "none"));
        element(arena, "td", text_of(found, "check", "?"));
        element(arena, "td", text_of(found, "target", "?"));
        count_cell((uint64_t)cJSON_GetArraySize(member(found, "packages")));
        count_cell(number_in(member(found, "findings")));
        puts("</tr>");
    }
    puts("</table>\n<p>Shaded insns differ between the two sides. A bar marks those that the "
         "finding names. <code>mirverify reduce DIR ID</code> takes the ID of a bug or a "
         "place.</p>");
    cJSON_ArrayForEach(found, bugs)
    {
        print_bug(arena, found);
    }
}

static void print_table(mir_arena *arena, const char *title, const cJSON *counts)
{
    const cJSON *row = counts->child;
    if (!row)
        return;
    printf("<h3>%s</h3><table>\n", title);
    for (int i = 0; row && i < ROWS_SHOWN; i++, row = row->next) {
        printf("<tr>");
        count_cell(number_in(row));
        element(arena, "td", row->string);
        puts("</tr>");
    }
    end_rows(row, counts);
}

static void print_unused(mir_arena *arena, const cJSON *unused)
{
    if (!unused->child)
        return;
    puts("<h2>Unused suppressions</h2><table><tr><th>Line</th><th>Entry</th></tr>");
    const cJSON *row = NULL;
    cJSON_ArrayForEach(row, unused)
    {
        printf("<tr>");
        count_cell(count_of(row, "line"));
        element(arena, "td", text_of(row, "entry", "?"));
        puts("</tr>");
    }
    puts("</table>");
}

void print_html_report(mir_arena *arena, const cJSON *report)
{
    (void)fputs(head, stdout);
    element(arena, "p class=\"verdict\"", verdict_line(arena, report));
    element(arena, "p", coverage_line(arena, report));
    print_bugs(arena, "Bugs", member(report, "bugs"));
    print_bugs(arena, "Gone since the baseline", member(report, "gone"));
    puts("<h2>Coverage</h2>");
    for (const report_table *table = report_tables; table->key; table++)
        print_table(arena, table->title, member(member(report, "coverage"), table->key));
    print_unused(arena, member(report, "unused-suppressions"));
    puts("</body>\n</html>");
}
