#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A build behaves under `run` as it does alone.
# shellcheck disable=SC2016 # The build's shell expands the commands.
. "$TESTSUITE/lib/rebuilds.sh"

# behaves COMMAND...: it succeeds, and prints the same under `run`, whose report is then clean.
behaves() {
    "$@" >plain 2>&1 && run "$@" >watched 2>&1 && sed '$d' watched | diff plain - &&
        tool run --log=log -- sh -c "$SOUND" 2>/dev/null && report log >output
}

check "the name of the compiler proper" behaves "$CC" -print-prog-name=cc1
check "the driver's folders" behaves "$CC" -print-search-dirs
for cross in /usr/bin/*-linux-gnu*-gcc-[0-9]*; do
    if [ -x "$cross" ] && [ "$("$cross" -dumpmachine)" != "$TARGET" ]; then
        expect "a cross driver's cc1 makes its own code" 0 '' run sh -c \
            '"$("$0" -print-prog-name=cc1)" -quiet two.c -o watched.s' "$cross"
        "$("$cross" -print-prog-name=cc1)" -quiet two.c -o plain.s
        check "as it does alone" cmp plain.s watched.s
        break
    fi
done

check "an empty environment stays empty" behaves env -i /usr/bin/env
check "and a build's own LD_PRELOAD stays as it is" behaves sh -c \
    'LD_PRELOAD=libm.so.6 printenv LD_PRELOAD; LD_PRELOAD= printenv LD_PRELOAD'
check "ldd" behaves sh -c 'ldd /bin/sh | sed "s/(.*//"'
check "a missing program" behaves sh -c './none; none; echo $?'
echo 'echo "$0 ran"' >bare && chmod +x bare
check "a script with no #! line" behaves env ./bare
check "no file is left open" behaves sh -c 'ls /proc/self/fd'
check "the compiler's messages" behaves "$CC" -Wall -Wextra -fverbose-asm -Wmissing-prototypes -S bad.c

if command -v fakeroot >/dev/null; then
    check "fakeroot" behaves fakeroot sh -c '$SOUND; touch owned; chown 7 owned; stat -c %u owned; id -u'
    caught "a compile under fakeroot" 'fakeroot $BAD'
    expect "run under fakeroot" 0 '1 bug in 1 finding' fakeroot "$MIRVERIFY_TOOL" run --log=faked -- sh -c "$BAD"
else
    unsupported fakeroot
fi

if cc -D_GNU_SOURCE -fsanitize=address "$HERE/inputs/starter.c" -o sanitized 2>/dev/null; then
    check "AddressSanitizer" behaves ./sanitized system 'echo started'
    check "in an empty environment" behaves env -i ./sanitized system 'echo started'
    caught "and what such a program starts" './sanitized posix_spawn "$BAD"'
else
    unsupported AddressSanitizer
fi

if cc -m32 -nostdlib "$HERE/inputs/narrow.c" /usr/lib32/libc.so.6 -o narrow 2>/dev/null && ./narrow; then
    check "a 32-bit command" behaves ./narrow
    check "a 32-bit program in a build" behaves sh -c './narrow; PATH=$PWD:$PATH env narrow'
    printf '#!%s\n' "$PWD/narrow" >interpreted && chmod +x interpreted
    check "a 32-bit interpreter" behaves sh -c './interpreted; :'
else
    unsupported "a 32-bit program"
fi

mkdir 'a b:c' && cp -r "$MIRVERIFY_TOOL" "${MIRVERIFY_PLUGIN%/*}"/{mirverify*.so,parts} 'a b:c'
TMPDIR="$PWD/a b:c" expect "odd names for the tool's folder and TMPDIR" 0 '1 bug in 1 finding' \
    'a b:c/mirverify' run --log='a b:c/log' -- sh -c "$BAD"
mkdir temporary
TMPDIR=$PWD/temporary run sh -c "$BAD" 2>/dev/null
check "nothing is left in TMPDIR" rmdir temporary
