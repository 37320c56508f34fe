# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash disable=SC2016
# The dump of a pass in which a fault was planted gives the findings that the plugin gave.
. "$TESTSUITE/lib/script.sh"

findings() {
    sed -n 's/.*: warning: \(pass .*\)/\1/p' "$1" | sort
}

# replays FAULT PASS FUNCTION COMMAND: the command is check, or compare for a wrong value.
replays() {
    local files flags
    rm -rf dumps
    read -ra flags < <(inject "$2" "$1" "function=$3"; echo)
    LC_ALL=C "$GCC" -O2 -S -o /dev/null "${flags[@]}" -fplugin="$MIRVERIFY_PLUGIN" \
        -fplugin-arg-mirverify-dump=dumps -fplugin-arg-mirverify-function="$3" \
        "$TESTSUITE/mirverify.inject/programs/shapes.c" 2>compiled
    mapfile -t files < <(printf '%s\n' dumps/*.mir | grep -B1 -m1 "[0-9]\.$2\.mir")
    [ "$4" = compare ] || files=("${files[-1]}")
    "$MIRVERIFY_TOOL" "$4" "${files[@]}" 2>replayed
    [ $? = 1 ] && diff <(findings compiled) <(findings replayed)
}

while read -r fault pass function command; do
    check "$fault" replays "$fault" "$pass" "$function" "$command"
done <<'END'
insn-chain postreload arithmetic check
edge-target postreload loop check
no-pseudo reload arithmetic check
stale-insn-code postreload arithmetic check
asm-operand postreload with_asm check
undef-use reload arithmetic check
clobbered-use reload across_calls check
spill-undef reload spills check
live-in reload loop check
wrong-constant postreload arithmetic compare
END
