#!/bin/sh
# Writes the C source that holds these files, as src/cli/example_files.h declares them.
#
# usage: scripts/embed-examples.sh FILE...
set -eu

echo '#include "cli/example_files.h"'
echo 'const TemplateFile example_files[] = {'
for file; do
    echo "{\"${file##*/}\", (const char[]){"
    od -A n -v -t o1 "$file" | sed "s/ \([0-7]*\)/'\\\\\1',/g"
    echo '0}},'
done
echo '{0}};'
