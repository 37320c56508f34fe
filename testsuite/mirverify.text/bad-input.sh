# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash disable=SC2016
# Bad input is refused with its position and cause.
. "$TESTSUITE/lib/script.sh"

# refused NAME LINE:COLUMN CAUSE: the text on standard input.
refused() {
    cat >bad.mir
    expect "$1" 2 "^bad.mir:$2: error: .*$3" "$MIRVERIFY_TOOL" check bad.mir
}

# The line under test is line 2 in a header, and line 3 in a block.
header() {
    printf 'mir 1\n%s\nbb0:\nend\n' "$3" | refused "$3" "$1" "$2"
}
insn() {
    printf 'mir 1\nbb0:\n%s\nend\n' "$3" | refused "${4:-$3}" "$1" "$2"
}
premise() {
    printf 'mir 2\n%b\nbb0:\nend\n' "$3" | refused "$3" "$1" "$2"
}
repeat() {
    yes -- "$2" | head -n "$1" | tr -d '\n'
}

refused "an empty file" 1:1 'cut short' </dev/null
echo 'int main(void);' | refused "another language" 1:1 "version line 'mir 2'"
echo 'mir 3' | refused "a newer version" 1:5 'version 3 is newer'
printf '\xff\xfem\0i\0r\0' | refused "UTF-16" 1:1 'UTF-16'
printf 'mir 1\nbb0:\n  nop\n' | refused "no end marker" 4:1 "'end', but the file is cut short"
printf 'mir 1\nbb0:\nend\n\0' | refused "a NUL" 4:1 'NUL'
printf 'mir 1\nbb0:\nend\nmir 1\n' | refused "two functions" 4:1 "nothing after 'end'"
printf 'mir 1\rbb0:\rend\r' | refused "lone CRs" 1:6 'lone CR'
printf 'mir 1\nend\n' | refused "no blocks" 2:1 'no blocks'

header 2:1 "'licences' needs format version 2" 'licences no-nans'
insn 3:22 "'no-trap' needs format version 2" '(set $r0 (mem:SI $r1 no-trap))'
premise 2:10 "unknown licence 'fast'; the valid ones are no-nans" 'licences fast'
premise 2:15 'power of two' 'symbol x align=3'
premise 2:8 'an offset but no base' 'symbol x offset=4'
premise 3:8 'already described' 'symbol x\nsymbol x'
premise 2:8 'has a base of its own' 'symbol x base=y\nsymbol y base=z'
premise 2:15 'rising order' 'reference 1 5 5'
premise 3:11 'already a reference 1' 'reference 1\nreference 1'
premise 2:28 'no earlier line defines reference 4' 'return-address (mem:SI $r0 reference=4)'
premise 2:13 "expected 'contains'" 'alias-set 1 2'

header 2:8 "unknown target 'vax'.* generic" 'target vax'
header 2:16 "unknown property 'fast'.* no-phis" 'properties ssa fast'
header 2:1 "unknown header line 'fuction'" 'fuction f'
header 2:10 'no closing quote' 'function "f'
header 2:16 "already a register called 'a'" 'registers 4: a a'
header 2:12 'from 0 to 32768' 'mode W int 40000 8'
header 2:6 'already has another meaning' 'mode VOID int 4 32'
header 2:9 'a hard register' 'results %1'

insn 3:1 "unknown register 'r99'" '$r99 = copy 1'
insn 3:1 'runs past the last' '$cc:TI = copy 1'
insn 3:4 "unknown mode 'ZI'" '%1:ZI = copy 1'
insn 3:2 'from 0 to 8388607' '%8388608 = copy 1'
insn 3:11 'a constant must be from' '%1 = copy 18446744073709551616'
insn 3:10 "'plus' takes 2 arguments, not 1" '(set $r0 (plus:DI 1))'
insn 3:2 "unknown expression code 'sett'" '(sett $r0 1)'
insn 3:11 "expected '\)' before the end" '(set $r0 1'
insn 3:1 "'add' takes 2 values, not 1" '%1 = add 1'
insn 3:1 "'zext' must make its value wider" '%1:SI = zext $r0:DI'
insn 3:1 'tied to operand 5, which does not exist' '%1 = op $r0(tied=5)'
insn 3:41 'for 1 operands, but 2' '(set $r0 1) [operands $r0(def), 1][fits y]'
insn 3:20 "'kill' is for a register that the instruction reads" '$r0 = copy 1 [kill $r0]'
insn 3:6 'only a call' 'nop [sibling]'
insn 3:10 'no convention 4' 'call @f [convention 4]'
insn 3:6 'no block bb9' 'jump bb9'
insn 3:19 'no block bb9' 'successors branch bb9'
insn 3:1 'already a block bb0' 'bb0:'
insn 3:1 'cannot continue a packet' '|| nop'
insn 3:1 "no 'then transfer' follows" 'return [issue]'
insn 3:6 'no instruction with \[issue\]' 'then transfer'
insn 3:1 'only a delay slot' 'nop [if-taken]'
insn 3:1001 'nested more than 200' "$(repeat 1000000 '(neg ')" 'a million levels'
insn 3:8203 'more than 4096' "(parallel $(repeat 5000 '1 '))" 'a long list'

truncate -s 1100M huge.mir
expect "a huge file" 2 '^huge.mir:1:1: .*larger than 1 GiB' "$MIRVERIFY_TOOL" check huge.mir
expect "a missing file" 2 '^absent.mir:1:1: .*No such file' "$MIRVERIFY_TOOL" check absent.mir
expect "a folder" 2 'Is a directory' "$MIRVERIFY_TOOL" check .
expect "an endless stream" 2 'NUL byte' "$MIRVERIFY_TOOL" check /dev/zero

faulty=$TESTSUITE/mirverify.checks/phi-form.mir
expect "bad input outranks a finding" 2 'phi-form' "$MIRVERIFY_TOOL" check bad.mir "$faulty"
expect "an unknown check" 2 'kill-flag' "$MIRVERIFY_TOOL" check --enable=kill "$faulty"
expect "an unknown option" 2 "option '--fast'" "$MIRVERIFY_TOOL" check --fast "$faulty"
expect "an unknown command" 2 'liveness' "$MIRVERIFY_TOOL" verify
expect "no file" 2 'no file' "$MIRVERIFY_TOOL" check
expect "one file to compare" 2 'two files' "$MIRVERIFY_TOOL" compare "$faulty"
printf 'mir 1\ntarget risc32\nbb0:\nend\n' >other.mir
expect "two machines to compare" 2 'machine is not that of' \
    "$MIRVERIFY_TOOL" compare other.mir "$faulty"
