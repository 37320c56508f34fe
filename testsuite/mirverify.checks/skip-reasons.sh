# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash disable=SC2016
# The reasons for skipping a function that need a large input or damaged RTL. The others have
# skip-*.mir files and dg-skipped directives.
. "$TESTSUITE/lib/script.sh"

{
    printf 'mir 1\nproperties no-vregs\nregisters 8 fixed: sp\nregisters 8:'
    printf ' r%d' {0..299}
    printf '\nmachine sp=$sp\nbb0:\n  return\nend\n'
} >registers.mir
expect "301 registers" 3 'skipped: the machine has too many registers to track' \
    "$MIRVERIFY_TOOL" check registers.mir

{
    printf 'mir 1\ntarget c6x\nproperties packetized\nbb0:\n'
    printf '  (set %%%d:SI 0) [note cycles 5] [note type (symbol_ref shadow)]\n' {1..300}
    printf '  return\nend\n'
} >late.mir
expect "300 late results" 3 'skipped: too many late results' "$MIRVERIFY_TOOL" check late.mir

printf 'mir 1\nproperties no-vregs\nbb0:\n  (set $r0 %%1)\n  return\nend\n' >pseudo.mir
expect "a fault in both versions" 3 'skipped: a fault leaves the code malformed' \
    "$MIRVERIFY_TOOL" compare pseudo.mir pseudo.mir

printf 'mir 1\nproperties fails-verification\nbb0:\n  return\nend\n' >opts-out.mir
expect "opting out" 0 'skipped: the function has the property fails-verification' \
    "$MIRVERIFY_TOOL" check opts-out.mir

echo 'int sum(int *p) { return p[0] + p[1]; }' >sum.c
while read -r fault reason; do
    read -ra flags <<<"$(inject postreload "$fault")"
    expect "$fault" 0 "is skipped at pass 'postreload': $reason" "$GCC" -O2 -S sum.c \
        -fplugin="$MIRVERIFY_PLUGIN" -fplugin-arg-mirverify-reasons "${flags[@]}"
done <<'END'
mangle-null the RTL of an insn is damaged
mangle-deep an rtx is too deep or too large
mangle-block the insn chain or GCC's CFG is damaged
END
