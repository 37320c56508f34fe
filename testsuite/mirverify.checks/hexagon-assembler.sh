# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash disable=SC2016
# The hexagon target accepts exactly the packets that LLVM's assembler accepts, among every ordered
# pair of these insns and some larger packets.
. "$TESTSUITE/lib/script.sh"

if ! echo '{ nop }' | llvm-mc -triple=hexagon >/dev/null 2>&1; then
    unsupported "llvm-mc for Hexagon"
    exit 0
fi

declare -A assembly mir
insn() {
    assembly[$1]=$2
    mir[$1]=$3
}
insn add 'r0 = add(r1,r2)' '$r0 = add $r1, $r2'
insn copy 'r1 = r0' '$r1 = copy $r0'
insn if-true 'if (p0) r0 = r3' 'if $p0 $r0 = copy $r3'
insn if-false 'if (!p0) r0 = r4' 'if !$p0 $r0 = copy $r4'
insn if-new 'if (p0.new) r10 = r3' 'if $p0(new) $r10 = copy $r3'
insn equal 'p0 = cmp.eq(r1,r2)' '$p0 = eq $r1, $r2'
insn greater 'p0 = cmp.gt(r1,r3)' '$p0 = gt $r1, $r3'
insn load 'r11 = memw(r26)' '$r11 = load $r26'
insn load2 'r12 = memw(r27)' '$r12 = load $r27'
insn store 'memw(r24) = r8' 'store $r8, $r24'
insn store-new 'memw(r25) = r0.new' 'store $r0(new), $r25'
insn branch 'if (p0) jump one' 'if $p0 jump bb1'
insn branch2 'if (p1) jump two' 'if $p1 jump bb2'
insn jump 'jump two' 'jump bb2'

accepted=0 rejected=0 disagreements=0

judge() {
    local name packet='' body='' bond='' theirs=0 ours=0
    for name; do
        packet+="${assembly[$name]}; "
        body+="$bond ${mir[$name]}"$'\n'
        bond='||'
    done
    printf '{ %s }\none: nop\ntwo: nop\n' "$packet" |
        llvm-mc -triple=hexagon -filetype=obj -o packet.o 2>/dev/null || theirs=1
    printf 'mir 1\ntarget hexagon\nproperties packetized\nbb0:\n%sbb1:\nreturn\nbb2:\nreturn\nend\n' \
        "$body" | "$MIRVERIFY_TOOL" check - >output 2>&1 || ours=$?
    if [ "$ours" != "$theirs" ]; then
        echo "{ $packet}: llvm-mc gives $theirs, and mirverify $ours"
        cat output
        disagreements=$((disagreements + 1))
    fi
    accepted=$((accepted + 1 - theirs))
    rejected=$((rejected + theirs))
}

for first in "${!mir[@]}"; do
    for second in "${!mir[@]}"; do
        [ "$first" = "$second" ] || judge "$first" "$second"
    done
done
judge add copy load store
judge add copy load store equal
judge load load2 store
judge store-new add load
judge store-new add store
judge store store-new add
judge branch branch2 jump
judge branch jump add copy
judge if-new equal greater
judge if-true if-false add

check "the two agree on $accepted sound packets and $rejected faulty ones" [ "$disagreements" = 0 ]
check "there are packets of both kinds" [ $((accepted > 50 && rejected > 50)) = 1 ]
