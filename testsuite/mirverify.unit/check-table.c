/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The table of checks against the reference page, and the switches that it drives. */
#include <stdio.h>
#include <stdlib.h>

#include "core/verify/verify.h"
#include "testsuite/lib/unit.h"

static char page[1 << 16];

static bool read_page(void)
{
    char path[4096];
    const char *top = getenv("TOP");
    (void)snprintf(path, sizeof path, "%s/docs/checks.md", top ? top : ".");
    FILE *file = fopen(path, "r");
    if (!file)
        return false;
    size_t length = fread(page, 1, sizeof page - 1, file);
    return fclose(file) == 0 && length > 0;
}

static const char *row_of(mir_arena *arena, const mir_check *check)
{
    const char *needs = "";
    for (unsigned i = 0; i < MIR_PROPERTY_COUNT; i++)
        if (check->needs >> i & 1)
            needs = mir_format(arena, "%s`%s` ", needs, mir_property_name(i));
    return mir_format(arena, "\n| %s | `%s` | %s| %s | %s |\n", check->group,
                      mir_check_name(check->id), needs, check->on_by_default ? "on" : "off",
                      check->meaning);
}

static void test_the_page_lists_every_check_as_the_table_has_it(void)
{
    mir_arena arena = {0};
    if (!CHECK(read_page()))
        return;
    for (const mir_check *check = mir_checks; check < mir_checks + MIR_CHECK_COUNT; check++) {
        if (!CHECK(strstr(page, row_of(&arena, check))))
            printf("missing:%s", row_of(&arena, check));
        if (!check->on_by_default)
            CHECK(strstr(page,
                         mir_format(&arena, "`%s` is off by default", mir_check_name(check->id))));
    }
    unsigned rows = 0;
    for (const char *at = page; (at = strchr(at + 1, '|'));)
        rows += strncmp(at, "| on |", 6) == 0 || strncmp(at, "| off |", 7) == 0;
    CHECK(rows == MIR_CHECK_COUNT);
    mir_arena_free(&arena);
}

static bool turn(mir_options *options, const char *name, bool on)
{
    return mir_switch_checks(options, name, strlen(name), on);
}

static void test_checks_are_switched_by_name_group_or_all(void)
{
    mir_options options = mir_default_options();
    CHECK(turn(&options, "all", false) && !options.enabled.bits[0] && !options.enabled.bits[1]);
    CHECK(turn(&options, "packet", true) && turn(&options, "delay-slot", false));
    CHECK(mir_check_in(&options.enabled, MIR_CHECK_PACKET_RULE));
    CHECK(!mir_check_in(&options.enabled, MIR_CHECK_DELAY_SLOT));
    CHECK(!mir_check_in(&options.enabled, MIR_CHECK_BARRIER));
    CHECK(!turn(&options, "pack", true) && !turn(&options, "", true));
}

static void test_enabling_lost_location_keeps_a_chosen_level(void)
{
    mir_options options = mir_default_options();
    CHECK(turn(&options, "debug", true) && options.lost_location == MIR_LOCATIONS_REWRITES);
    options.lost_location = MIR_LOCATIONS_ALL;
    CHECK(turn(&options, "all", true) && options.lost_location == MIR_LOCATIONS_ALL);
    CHECK(turn(&options, "lost-location", false) && options.lost_location == MIR_LOCATIONS_OFF);
}

int main(void)
{
    RUN(test_the_page_lists_every_check_as_the_table_has_it);
    RUN(test_checks_are_switched_by_name_group_or_all);
    RUN(test_enabling_lost_location_keeps_a_chosen_level);
    return unit_status();
}
