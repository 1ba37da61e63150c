#!/usr/bin/env bash
# Runs the suites of the built `coverage` preset and prints the line coverage of include/.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
build=$PWD/build/coverage

rm -rf "$build/profiles"
LLVM_PROFILE_FILE=$build/profiles/%m.profraw ctest --preset coverage
llvm-profdata-19 merge -sparse "$build"/profiles/*.profraw -o "$build/merged.profdata"

# One program at a time: given several, llvm-cov may count only a copy of a function that never ran.
for program in "$build"/tests/test_*; do
    llvm-cov-19 export -format=lcov -skip-functions -skip-branches \
        -instr-profile "$build/merged.profdata" "$program" -sources include
done | awk -F '[:,]' -v root="$PWD/" -v missed="sort -V > '$build/unreached.txt'" '
    $1 == "SF" { file = substr($2, length(root) + 1) }
    $1 == "DA" { count[file ":" $2] += $3 }
    END {
        for (line in count) {
            lines++
            if (count[line] > 0) reached++; else print line | missed
        }
        printf "%d of %d lines reached: %.1f%%\n", reached, lines, 100 * reached / lines
    }'
echo "The others are listed in $build/unreached.txt"
