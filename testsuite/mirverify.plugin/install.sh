#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Installing, uninstalling, and what make says of a compiler that it cannot use.
. "$TESTSUITE/lib/compiles.sh"

project() {
    make -s -C "$TOP" GCC="$GCC" "$@"
}

# The suite has built everything already.
installer() {
    project -o all BUILD="$BUILD" "$@"
}

is_empty() {
    [ -d "$1" ] && [ -z "$(find "$1" ! -type d -o -name '*mirverify*')" ]
}

expect "a private prefix" 0 "with -fplugin=$PWD/private/lib/mirverify/mirverify.so$" \
    installer install prefix="$PWD/private"
MIRVERIFY_PLUGIN=$(sed -n 's/.*-fplugin=//p' output)
export MIRVERIFY_PLUGIN
expect "the spelling that it prints works" 0 '2 functions checked' compile stats
MIRVERIFY=stats expect "the specs file" 0 '2 functions checked' \
    "$GCC" -specs=private/lib/mirverify/mirverify.specs -S two.c
MIRVERIFY_PLUGIN=mirverify.so LD_LIBRARY_PATH=$PWD/private/lib \
    expect "-fplugin=mirverify.so" 0 '2 functions checked' compile stats
expect "the installed tool" 0 '2 functions checked' private/bin/mirverify run --log=log -- "$GCC" -S two.c

touch private/lib/mirverify/parts/another-compiler.so
installer install prefix="$PWD/private" >output
check "other compilers' parts stay" test -f private/lib/mirverify/parts/another-compiler.so
installer uninstall prefix="$PWD/private"
check "uninstall leaves nothing" is_empty private

staged=(prefix=/usr plugindir=/usr/lib/plugins DESTDIR="$PWD/stage")
expect "DESTDIR" 0 'with -fplugin=mirverify.so or -fplugin=mirverify or' installer install "${staged[@]}"
mv stage moved
MIRVERIFY_PLUGIN=mirverify expect "-fplugin=mirverify" 0 '2 functions checked' \
    compile stats -iplugindir="$PWD/moved/usr/lib/plugins"
check "the manuals" test -s moved/usr/share/man/man1/mirverify.1 -a -s moved/usr/share/man/man7/mirverify-plugin.7
mv moved stage
installer uninstall "${staged[@]}"
check "uninstall under DESTDIR" is_empty stage

project dist BUILD="$PWD/dist"
tar xf dist/mirverify-*.tar.gz
check "the archive has the licence" cmp mirverify-*/COPYING "$TOP/COPYING"
check "the tarball has all that make needs" make -n -C mirverify-*/ GCC="$GCC" install >output
version=$("$MIRVERIFY_TOOL" --version)
check "the Debian package has this version" grep -q -m 1 -F "mirverify (${version#* })" <(head -n 1 "$TOP/debian/changelog")
check "so has the RPM spec in the tarball" grep -qx "Version: *${version#* }" mirverify-*/mirverify.spec

# imitate VERSION: a driver of that release, with no plugin headers.
imitate() {
    printf '#!/bin/sh\necho "gcc version %s" >&2; echo %s\n' "$1" "$1" >imitation
    chmod +x imitation
    project BUILD="$PWD/unused" GCC="$PWD/imitation"
}
expect "an old release" 2 'GCC 9.4.0; the oldest release supported is GCC 10' imitate 9.4.0
expect "no plugin headers" 2 'no plugin headers; install gcc-12-plugin-dev' imitate 12.1.0
expect "no compiler" 2 "no compiler 'none-gcc-12'" project BUILD="$PWD/unused" GCC=none-gcc-12
expect "no build tree" 2 'not a built GCC tree' project BUILD="$PWD/unused" GCC_BUILD="$PWD"
