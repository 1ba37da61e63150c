cmake_minimum_required(VERSION 3.21...3.25)

file(STRINGS include/tessera/base/version.hpp version_lines REGEX "^#define TESSERA_VERSION_")
list(TRANSFORM version_lines REPLACE "^.* " "")
list(JOIN version_lines "." version)

project(tessera
    VERSION ${version}
    DESCRIPTION "A header-only entity component system for C++20"
    LANGUAGES CXX)

find_package(Threads REQUIRED)

add_library(tessera INTERFACE)
add_library(tessera::tessera ALIAS tessera)
target_include_directories(tessera INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(tessera INTERFACE cxx_std_20)
target_link_libraries(tessera INTERFACE Threads::Threads)

include(support/cmake/tessera-compiled.cmake)
include(support/cmake/tessera-optional.cmake)

option(TESSERA_INSTALL "Add Tessera's install rules" ${PROJECT_IS_TOP_LEVEL})
if(TESSERA_INSTALL)
    include(support/cmake/install.cmake)
endif()

# A project that vendors Tessera gets the targets above and nothing else.
if(NOT PROJECT_IS_TOP_LEVEL)
    return()
endif()

option(BUILD_TESTING "Build the tests" ON)
option(TESSERA_BUILD_EXAMPLES "Build the examples" ${BUILD_TESTING})
option(TESSERA_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(TESSERA_STRICT "Make warnings and missing optional dependencies errors" OFF)

if(BUILD_TESTING OR TESSERA_BUILD_EXAMPLES OR TESSERA_BUILD_BENCHMARKS)
    include(support/cmake/developer.cmake)
    enable_testing()
endif()

if(BUILD_TESTING AND TESSERA_DEV_SCOPE STREQUAL "released")
    add_subdirectory(tests/released)
elseif(BUILD_TESTING)
    add_subdirectory(tests)
endif()

if(TESSERA_BUILD_EXAMPLES)
    add_subdirectory(examples)
endif()

if(TESSERA_BUILD_BENCHMARKS)
    tessera_require(benchmark fmt json)
    tessera_find(entt_targets "the EnTT baseline" entt)
    add_subdirectory(benchmarks)
endif()
