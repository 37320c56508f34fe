#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# Usage: embed-examples.sh FILE.mir...
# Writes the C table behind `mirverify explain`, without the comments that direct the test suite.
set -eu

echo '#include "tools/examples.h"'
echo 'const example examples[] = {'
for file; do
    printf '{"%s",\n' "$(basename "$file")"
    sed -E -e '/^; *(expect|expect-output|reject-output|run):/d' \
        -e 's/[\\"?]/\\&/g' -e 's/.*/"&\\n"/' "$file"
    echo '},'
done
echo '{0, 0}};'
