#!/usr/bin/env bash
# Runs the suites of the built `coverage` preset and prints the line coverage of include/.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
build=$PWD/build/coverage

rm -rf "$build/profiles"
LLVM_PROFILE_FILE=$build/profiles/%m.profraw ctest --preset coverage
llvm-profdata-19 merge -sparse "$build"/profiles/*.profraw -o "$build/merged.profdata"

arguments=(-instr-profile "$build/merged.profdata" -show-branch-summary=false -show-region-summary=false)
for program in "$build"/tests/test_*; do arguments+=(-object "$program"); done
llvm-cov-19 show "${arguments[@]}" -show-instantiations=false -output-dir "$build/lines" -sources include
llvm-cov-19 report "${arguments[@]}" -sources include
echo "Counts for each line are in $build/lines"
