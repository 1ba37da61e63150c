#!/usr/bin/env bash
# Creates the Conan package in a cache of its own, then builds and runs consumer/ against it.
set -euo pipefail
checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CONAN_HOME=$work/home
settings=(-vwarning --no-remote -s compiler.cppstd=20 -s build_type=Debug)

conan profile detect -verror
conan create "$checkout/support/conan" "${settings[@]}"
version=$(conan inspect "$checkout/support/conan" | sed -n 's/^version: //p')

cd "$work"
cp -r "$checkout/tests/packaging/consumer" .
conan install --requires "tessera/$version" "${settings[@]}" \
    -g CMakeDeps -g CMakeToolchain --output-folder generated
cmake -S consumer -B build -Dway=conan -DCMAKE_BUILD_TYPE=Debug \
    --toolchain "$work/generated/conan_toolchain.cmake"
cmake --build build --target consumer game
build/consumer
build/game
