# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash disable=SC2016
# What `lower` says when it cannot go on, and when locations are lost.
. "$TESTSUITE/lib/script.sh"

sum=$HERE/inputs/sum.mir
lower() {
    "$MIRVERIFY_TOOL" lower "$@" >lowered.mir
}
# fails NAME STATUS REGEXP ARGUMENT...
fails() {
    expect "$1" "$2" "$3" lower "${@:4}"
    check "$1: no output" test ! -s lowered.mir
}

expect "all four passes" 0 '' lower --passes=ssa,legalize,phi-elim,two-address "$sum"
check "their properties" grep -qx \
    'properties no-phis tied-ops-rewritten legalized tracks-kills' lowered.mir
expect "the result verifies" 0 '' "$MIRVERIFY_TOOL" check lowered.mir

fails "an unknown pass" 2 "unknown pass 'cse'.* phi-elim" --passes=ssa,cse "$sum"
fails "no passes" 2 'passes is missing' "$sum"
fails "an unknown target" 2 "unknown target 'vax'" --passes=ssa --target=vax "$sum"
fails "a property is lacking" 2 "'phi-elim' needs the property 'ssa'" --passes=phi-elim "$sum"
fails "a property is cleared" 2 "'two-address' needs the property 'no-phis'" \
    --passes=ssa,two-address "$sum"
fails "a faulty input" 1 'phi-form' --passes=phi-elim "$TESTSUITE/mirverify.checks/phi-form.mir"
printf 'mir 1\nbb0:\nif $r0 %%1 = copy 1\nend\n' >predicated.mir
fails "a predicated write" 2 "predicated.mir:3:1: error: pass 'ssa' cannot" \
    --passes=ssa predicated.mir

# Only the target's own insn can take the merge that the sum leaves, so it is retried in vain.
sed 's/^  return/  consume %3\n&/' "$sum" >stuck.mir
expect "an artifact is left" 1 "pass 'legalize' is unable to legalize.* = merge" \
    lower --passes=ssa,legalize,phi-elim stuck.mir
check "failed-isel is set, and phi-elim skipped" grep -qx 'properties ssa failed-isel.*' lowered.mir
check "nothing is half done" grep -q ':DI = add' lowered.mir

# One exclusive or is rewritten to the insns of the other, and the truncation is combined away.
cat >located.mir <<'END'
mir 1
target risc32
location "a.c":1:1
properties ssa
bb0:
  %1:DI = copy $r0:DI [at 2:1]
  %2:DI = xor %1, 0x300000003 [at 3:1]
  %3:DI = xor %1, 0x300000003 [at 4:1]
  %4:SI = trunc %2 [at 5:1]
  store %3, %4 [at 6:1]
  return [at 6:1]
end
END
expect "lost locations, off" 0 '' lower --passes=legalize --lost-location=off located.mir
check "none is counted" test ! -s output
expect "in rewrites" 0 'loses 1 source location$' \
    lower --passes=legalize --lost-location=rewrites located.mir
expect "in combinations too" 0 'loses 2 source locations' \
    lower --passes=legalize --lost-location=all located.mir

# A mode with no size has no wider one to try.
cat >no-size.mir <<'END'
mir 1
target risc32
properties ssa
bb0:
  %1:BLK = copy $r0:HI
  store %1, $r2
  return
end
END
expect "a copy with no size" 1 "unable to legalize" lower --passes=legalize no-size.mir
