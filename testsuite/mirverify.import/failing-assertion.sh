# SPDX-License-Identifier: GPL-3.0-or-later
# The conditions of x86's patterns assert that flags are set in a flags mode. Asking them about a
# comparison with a random mode must skip the function, and never be an internal error.
. "$TESTSUITE/lib/script.sh"

if [[ $TARGET != x86_64-* ]]; then
    unsupported "the assertion is in the x86 back end"
    exit
fi

echo 'int less(long a, long b) { return a < b; }' >less.c
for seed in {1..24}; do
    read -ra fault <<<"$(inject postreload mangle-mode "seed=$seed")"
    "$GCC" -O2 -S less.c -fplugin="$MIRVERIFY_PLUGIN" -fplugin-arg-mirverify-reasons "${fault[@]}" \
        2>>messages || echo "$seed" >>failures
done
check "every compile succeeds" test ! -e failures
check "a failed assertion skips the function" grep -q "skipped.*GCC's own routines fail" messages
