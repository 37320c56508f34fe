/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The report as one page that needs no other file and runs no script. Text from the logs reaches
   it only through `element`, and never goes into an attribute. */
#include <inttypes.h>
#include <stdio.h>

#include "tools/report/report.h"
#include "tools/system.h"

/* A list of more than OPEN_ROWS folds away. The JSON report has what is beyond ROWS_SHOWN. */
enum { OPEN_ROWS = 10, ROWS_SHOWN = 200 };

static const char page_start[] =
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
    "summary{cursor:pointer;font-weight:600;margin:.9rem 0 .3rem}\n"
    ".wide{overflow-x:auto}.wide td{min-width:3rem}.wide th.count{white-space:normal;"
    "overflow-wrap:normal}\n"
    ".incomplete{border-color:#e08a00;background:#e08a0018}.incomplete h2{margin:1rem 0 0}\n"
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

static void begin_list(const char *title, uint64_t count)
{
    printf("<details%s><summary>%s (%" PRIu64 ")</summary><div class=\"wide\"><table>\n",
           count <= OPEN_ROWS ? " open" : "", title, count);
}

static void end_list(uint64_t count, uint64_t shown, const char *rest_is_in)
{
    puts("</table></div>");
    if (count > shown)
        printf("<p>And %" PRIu64 " more, in the %s.</p>\n", count - shown, rest_is_in);
    puts("</details>");
}

static uint64_t size_of(const cJSON *list)
{
    return (uint64_t)cJSON_GetArraySize(list);
}

static void print_places(mir_arena *arena, const cJSON *found)
{
    uint64_t count = number_in(member(found, "place-count"));
    begin_list("Places", count);
    puts(
        "<tr><th>ID</th><th>Position</th><th>Function</th><th>Findings</th><th>Packages</th></tr>");
    for (const cJSON *row = member(found, "places")->child; row; row = row->next) {
        printf("<tr>");
        element(arena, "td class=\"id\"", text_of(row, "id", "?"));
        element(arena, "td", text_of(row, "position", "?"));
        element(arena, "td", text_of(row, "function", "?"));
        count_cell(number_in(member(row, "findings")));
        element(arena, "td", first_names(arena, member(row, "packages")));
        puts("</tr>");
    }
    end_list(count, ROWS_SHOWN, "JSON report");
}

static void print_details(mir_arena *arena, const cJSON *found)
{
    const cJSON *example = member(found, "example");
    puts("<dl>");
    print_field(arena, "Origin", text_of(found, "origin", NULL));
    const cJSON *note = NULL;
    cJSON_ArrayForEach(note, member(example, "notes"))
    {
        print_field(arena, "Note", cJSON_GetStringValue(note));
    }
    print_field(arena, "Insn", text_of(example, "rtl", NULL));
    print_field(arena, "Compilers", first_names(arena, member(found, "compilers")));
    print_field(arena, "Shared flags", flags_line(arena, found));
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
    print_places(arena, found);
    puts("</section>");
}

static void print_index_row(mir_arena *arena, const cJSON *found)
{
    const char *id = text_of(found, "id", "");
    printf("<tr><td class=\"id\"><a href=\"#bug-%s\">%s</a></td>", id, id);
    if (member(found, "status"))
        element(arena, "td", text_of(found, "status", ""));
    element(arena, "td", text_of(found, "pass", "none"));
    element(arena, "td", text_of(found, "check", "?"));
    element(arena, "td", text_of(found, "target", "?"));
    count_cell(size_of(member(found, "packages")));
    count_cell(number_in(member(found, "findings")));
    puts("</tr>");
}

static void print_each_bug(const report *whole, bug_section section, uint32_t place_limit,
                           void (*print)(mir_arena *arena, const cJSON *found))
{
    for (unsigned i = 0; i < whole->sections[section].count; i++) {
        mir_arena_mark mark = mir_arena_here(&json_arena);
        print(&json_arena,
              make_bug(whole, section, whole->sections[section].items[i], place_limit));
        mir_arena_release(&json_arena, mark);
    }
}

static void print_section(const report *whole, bug_section section, const char *title)
{
    if (!whole->sections[section].count)
        return;
    printf("<h2>%s</h2>\n<table><tr><th>Bug</th>%s<th>Pass</th><th>Check</th><th>Target</th>"
           "<th>Packages</th><th>Findings</th></tr>\n",
           title, whole->has_baseline ? "<th>Status</th>" : "");
    print_each_bug(whole, section, 0, print_index_row);
    puts("</table>\n<p>Shaded insns differ between the two sides. A bar marks those that the "
         "finding names. <code>mirverify reduce DIR ID</code> takes the ID of a bug or a "
         "place.</p>");
    print_each_bug(whole, section, ROWS_SHOWN, print_bug);
}

static void print_problems(mir_arena *arena, const cJSON *problems)
{
    const cJSON *row = problems->child;
    if (!row)
        return;
    puts("<section class=\"incomplete\"><h2>Incomplete</h2>");
    begin_list("Problems", size_of(problems));
    puts("<tr><th>Problem</th><th>What to do</th></tr>");
    for (int i = 0; row && i < ROWS_SHOWN; i++, row = row->next) {
        printf("<tr>");
        element(arena, "td", problem_line(arena, row));
        element(arena, "td", text_of(row, "advice", "?"));
        puts("</tr>");
    }
    end_list(size_of(problems), ROWS_SHOWN, "JSON report");
    puts("</section>");
}

static void print_packages(mir_arena *arena, const cJSON *packages)
{
    begin_list("By package", size_of(packages));
    printf("<tr><th>Package</th>");
    for (const report_table *column = package_columns; column->key; column++)
        printf("<th class=\"count\">%s</th>", column->title);
    puts("</tr>");
    for (const cJSON *row = packages->child; row; row = row->next) {
        printf("<tr>");
        element(arena, "td", row->string);
        for (const report_table *column = package_columns; column->key; column++)
            count_cell(number_in(member(row, column->key)));
        puts("</tr>");
    }
    end_list(0, 0, "");
}

static void print_table(mir_arena *arena, const char *title, const cJSON *counts)
{
    const cJSON *row = counts->child;
    if (!row)
        return;
    begin_list(title, size_of(counts));
    for (int i = 0; row && i < ROWS_SHOWN; i++, row = row->next) {
        printf("<tr>");
        count_cell(number_in(row));
        element(arena, "td", reason_line(arena, row->string));
        puts("</tr>");
    }
    end_list(size_of(counts), ROWS_SHOWN, "JSON report");
}

static void print_gaps(mir_arena *arena, const gap_table *table, const cJSON *counts)
{
    const cJSON *row = member(counts, table->key)->child;
    if (!row)
        return;
    uint64_t count = number_in(member(counts, table->count_key));
    uint64_t shown = 0;
    begin_list(table->title, count);
    for (; row && shown < ROWS_SHOWN; shown++, row = row->next) {
        printf("<tr>");
        element(arena, "td", gap_line(arena, row));
        puts("</tr>");
    }
    end_list(count, shown, "logs");
}

static void print_unused(mir_arena *arena, const cJSON *unused)
{
    if (!unused->child)
        return;
    puts("<h2>Unused suppressions</h2><table><tr><th>Line</th><th>Entry</th></tr>");
    for (const cJSON *row = unused->child; row; row = row->next) {
        printf("<tr>");
        count_cell(count_of(row, "line"));
        element(arena, "td", text_of(row, "entry", "?"));
        puts("</tr>");
    }
    puts("</table>");
}

void print_html_report(const report *whole)
{
    mir_arena *arena = &json_arena;
    const cJSON *counts = member(whole->head, "coverage");
    (void)fputs(page_start, stdout);
    element(arena, "p class=\"verdict\"", verdict_line(arena, whole->head, true));
    element(arena, "p", coverage_line(arena, whole->head));
    if (proof_line(arena, whole->head))
        element(arena, "p", proof_line(arena, whole->head));
    print_problems(arena, member(whole->head, "incomplete"));
    print_section(whole, SECTION_BUGS, "Bugs");
    print_section(whole, SECTION_GONE, "Gone since the baseline");
    print_section(whole, SECTION_NOT_RECHECKED, "In the baseline, and not checked again");
    puts("<h2>Coverage</h2>");
    print_packages(arena, member(counts, "by-package"));
    for (const report_table *table = report_tables; table->key; table++)
        print_table(arena, table->title, member(counts, table->key));
    for (const gap_table *table = gap_tables; table->key; table++)
        print_gaps(arena, table, counts);
    print_unused(arena, member(whole->head, "unused-suppressions"));
    puts("</body>\n</html>");
}
