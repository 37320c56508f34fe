/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Each rule of aliasing, with a pair that it separates and a like pair that it does not. */
#include <stdlib.h>

#include "core/memory/premises.h"
#include "core/text/parse.h"
#include "targets/targets.h"
#include "testsuite/lib/unit.h"

static mir_pool pool;

/* Alias sets: 1 is int, 2 is `struct pair { int a, b; }`, 3 is `struct page { int used; struct
   pair items[]; }`, 4 is float, and 5 is `struct box { int n; char bytes[60]; }`. */
/* clang-format off */
#define INT_AT(from) "size=4 from=" #from " span=4"
#define INT ", type=1 alias=1 " INT_AT(0)
#define PAIR(from) ", type=2 alias=2 size=8 from=" #from " span=4"
static const char header[] =
    "alias-set 2 contains 1\n"
    "alias-set 3 contains 1 2\n"
    "alias-set 5 contains 0 1\n"
    /* p->a, q->a and q->b. */
    "reference 1 pointer=1 " INT_AT(0) " base-alias=2 pointee=8" PAIR(0) INT "\n"
    "reference 2 pointer=2 " INT_AT(0) " base-alias=2 pointee=8" PAIR(0) INT "\n"
    "reference 3 pointer=2 " INT_AT(4) " base-alias=2 pointee=8" PAIR(4) INT "\n"
    /* page->used, page->items[0].a, box->n and *n. */
    "reference 4 pointer=3 " INT_AT(0) " base-alias=3, type=3 alias=3 " INT_AT(0) INT "\n"
    "reference 5 pointer=3 " INT_AT(4) " base-alias=3, type=3 alias=3 " INT_AT(4)
    ", type=0 array alias=2 size=8 from=0 span=4" PAIR(0) INT "\n"
    "reference 6 pointer=4 " INT_AT(0) " base-alias=5, type=5 alias=5 size=64 from=0 span=4" INT "\n"
    "reference 7 pointer=5 " INT_AT(0) " base-alias=1" INT "\n"
    /* pairs[i].a and pairs[j].b, in an array of four. */
    "reference 8 size=4 from=0 span=28, type=6 array from=0 span=28" PAIR(0) INT "\n"
    "reference 9 size=4 from=4 span=28, type=6 array from=4 span=28" PAIR(4) INT "\n"
    "reference 10 pointer=1 clique=1 restrict=1\n"
    "reference 11 pointer=2 clique=1 restrict=2\n"
    "reference 12 pointer=2 clique=2 restrict=2\n"
    "reference 13 pointer=1 off-frame points-to nonlocal\n"
    "reference 14 pointer=2 points-to escaped 7 9\n"
    "reference 15 points-to some-nonlocal 8\n"
    "reference 16 points-to 9\n"
    "reference 17 points-to some-escaped 10\n"
    "reference 18 unaliased\n"
    "reference 19 pointer=6 partial\n"
    "reference 20 base-alias=1\n";
/* clang-format on */

typedef struct sample {
    const mir_function *function;
    mir_access_pair pair;
} sample;

/* A store and then a load, of four bytes each, with these attributes. */
static sample sample_of(int version, const char *store, const char *load)
{
    const char *text =
        mir_format(&pool.arena, "mir %d\n%sbb0:\n(set (mem:SI $r0 %s) (mem:SI $r1 %s))\nend",
                   version, version > 1 ? header : "", store, load);
    mir_source source;
    mir_reader reader = {.pool = &pool, .targets = mir_targets};
    if (!CHECK(mir_parse(&reader, text, strlen(text), &source)))
        abort();
    const mir_expr *set = source.function->blocks[0].items[0].insn->effects[0];
    return (sample){source.function, {set->args[0], set->args[1], true, false}};
}

typedef enum answer { SEPARATE, ALLOWED, UNKNOWN, CONTRADICTORY } answer;

static answer answer_for(sample accesses, int64_t distance)
{
    bool allowed = mir_premises_allow(accesses.function, accesses.pair, distance);
    if (mir_premises_separate(accesses.function, accesses.pair))
        return allowed ? CONTRADICTORY : SEPARATE;
    return allowed ? ALLOWED : UNKNOWN;
}

static answer store_then_load(const char *store, const char *load)
{
    return answer_for(sample_of(2, store, load), 0);
}

static answer two_stores(const char *first, const char *second)
{
    sample accesses = sample_of(2, first, second);
    accesses.pair.second_writes = true;
    return answer_for(accesses, 0);
}

static void test_objects_and_offsets(void)
{
    CHECK(store_then_load("", "") == ALLOWED);
    CHECK(store_then_load("object=1", "") == ALLOWED);
    CHECK(store_then_load("object=1", "object=2") == SEPARATE);
    CHECK(store_then_load("object=1 offset=0", "object=1 offset=4") == SEPARATE);
    sample shifted = sample_of(2, "object=1 offset=0", "object=1 offset=2");
    CHECK(answer_for(shifted, 2) == ALLOWED);
    CHECK(answer_for(shifted, 0) == UNKNOWN);
    CHECK(answer_for(sample_of(2, "align=4", "align=4"), 2) == UNKNOWN);
}

static void test_constants_slots_and_barriers(void)
{
    CHECK(store_then_load("", "readonly") == SEPARATE);
    CHECK(store_then_load("alias=-1", "readonly") != SEPARATE);
    CHECK(store_then_load("save", "object=1") == SEPARATE);
    CHECK(store_then_load("spill object=1", "reference=7") == SEPARATE);
    CHECK(store_then_load("spill object=1", "") == UNKNOWN);
}

static void test_only_a_load_after_a_store_uses_types(void)
{
    CHECK(store_then_load("alias=1", "alias=4") == SEPARATE);
    CHECK(two_stores("alias=1", "alias=4") == ALLOWED);
    CHECK(store_then_load("alias=1", "alias=2") == ALLOWED);
    CHECK(store_then_load("alias=1", "alias=0") == ALLOWED);
    CHECK(store_then_load("alias=1 reference=1", "alias=1 reference=3") == SEPARATE);
    CHECK(two_stores("alias=1 reference=1", "alias=1 reference=3") == ALLOWED);
}

static void test_access_paths(void)
{
    CHECK(store_then_load("alias=1 reference=1", "alias=1 reference=2") == ALLOWED);
    CHECK(store_then_load("alias=1 reference=1", "alias=1 reference=7") == ALLOWED);
    CHECK(store_then_load("alias=1 reference=1", "alias=1 reference=4") == SEPARATE);
    CHECK(store_then_load("alias=1 reference=1", "alias=1 reference=6") == SEPARATE);
    CHECK(store_then_load("alias=1 reference=1", "alias=1 object=1 extent=4 reference=20") ==
          SEPARATE);
    CHECK(two_stores("object=1 reference=8", "object=1 reference=9") == SEPARATE);
    CHECK(two_stores("object=1 reference=8", "object=1 reference=8") == ALLOWED);
}

static void test_a_flexible_array_holds_elements_larger_than_its_record(void)
{
    CHECK(store_then_load("alias=1 reference=1", "alias=1 reference=5") == ALLOWED);
    CHECK(store_then_load("alias=1 reference=3", "alias=1 reference=5") == SEPARATE);
}

static void test_restrict_and_points_to_sets(void)
{
    CHECK(two_stores("reference=10", "reference=11") == SEPARATE);
    CHECK(two_stores("reference=10", "reference=12") == ALLOWED);
    CHECK(two_stores("reference=13", "reference=14") == SEPARATE);
    CHECK(two_stores("reference=13", "object=8 reference=15") == ALLOWED);
    CHECK(two_stores("reference=13", "object=9 reference=16") == SEPARATE);
    CHECK(two_stores("reference=14", "object=9 reference=16") == ALLOWED);
    CHECK(two_stores("reference=14", "object=10 reference=17") == ALLOWED);
    CHECK(two_stores("reference=10", "object=11 reference=18") == SEPARATE);
    CHECK(two_stores("reference=10", "reference=19") == UNKNOWN);
    CHECK(two_stores("reference=3", "object=1 offset=0") == SEPARATE);
}

static void test_version_1_does_not_relate_alias_sets(void)
{
    CHECK(answer_for(sample_of(1, "alias=1", "alias=4"), 0) == UNKNOWN);
    CHECK(answer_for(sample_of(1, "alias=1", "alias=1"), 0) == ALLOWED);
    CHECK(answer_for(sample_of(1, "object=1", "object=2"), 0) == SEPARATE);
}

static bool changes_type(int version, const char *first, const char *second)
{
    sample stores = sample_of(version, first, second);
    return mir_store_changes_type(stores.function, stores.pair.first, stores.pair.second);
}

static void test_a_store_may_change_the_type(void)
{
    CHECK(changes_type(2, "alias=1", "alias=4"));
    CHECK(changes_type(2, "alias=1", "alias=2"));
    CHECK(!changes_type(2, "alias=2", "alias=1"));
    CHECK(!changes_type(2, "alias=5", "alias=4"));
    CHECK(!changes_type(2, "alias=0", "alias=4"));
    CHECK(!changes_type(1, "alias=1", "alias=4"));
}

static void test_the_frame_is_excluded(void)
{
    sample accesses = sample_of(2, "reference=13", "reference=14");
    CHECK(mir_premises_exclude_frame(accesses.function, accesses.pair.first));
    CHECK(!mir_premises_exclude_frame(accesses.function, accesses.pair.second));
}

int main(void)
{
    RUN(test_objects_and_offsets);
    RUN(test_constants_slots_and_barriers);
    RUN(test_only_a_load_after_a_store_uses_types);
    RUN(test_access_paths);
    RUN(test_a_flexible_array_holds_elements_larger_than_its_record);
    RUN(test_restrict_and_points_to_sets);
    RUN(test_version_1_does_not_relate_alias_sets);
    RUN(test_a_store_may_change_the_type);
    RUN(test_the_frame_is_excluded);
    return unit_status();
}
