# tessera_bench holds the rows of every workloads/*.cpp. For quick edits, workloads/<name>.cpp
# alone is also the target tessera_bench_<name>.

add_library(bench_settings INTERFACE)
target_include_directories(bench_settings INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(bench_settings INTERFACE tessera_warnings benchmark::benchmark fmt::fmt)

file(GLOB harness_sources CONFIGURE_DEPENDS harness/*.cpp)
add_library(bench_harness STATIC ${harness_sources})
set_target_properties(bench_harness PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# Its operator new must not be inlined into the code that reports.
set_source_files_properties(harness/heap.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(bench_harness PUBLIC bench_settings PRIVATE nlohmann_json::nlohmann_json)

add_library(bench_contenders INTERFACE)
target_link_libraries(bench_contenders INTERFACE bench_settings nlohmann_json::nlohmann_json)
tessera_require(httplib)
target_link_libraries(bench_contenders INTERFACE httplib::httplib)

# g++ stops inlining once a file has grown by 40%, and a workload file holds many contenders. Left
# at that, a contender's speed depends on its neighbours: EnTT loses even its inline push_back.
set(inlining_flags "")
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    set(inlining_flags --param=inline-unit-growth=1000)
endif()
target_compile_options(bench_contenders INTERFACE ${inlining_flags})

set(entt_version "")
if(TARGET EnTT::EnTT)
    target_link_libraries(bench_contenders INTERFACE EnTT::EnTT)
    target_compile_definitions(bench_contenders INTERFACE TESSERA_BENCH_HAS_ENTT)
    find_file(entt_version_header entt/config/version.h NO_CACHE
        HINTS ${EnTT_DIR}/../../../include)
    set(entt_version "version unknown")
    if(entt_version_header)
        file(STRINGS ${entt_version_header} parts REGEX "ENTT_VERSION_(MAJOR|MINOR|PATCH) [0-9]+$")
        list(TRANSFORM parts REPLACE "^.* " "")
        list(JOIN parts "." entt_version)
    endif()
endif()

# The compiler flags of the current folder as a list, with generator expressions.
function(_tessera_bench_flags result)
    separate_arguments(flags NATIVE_COMMAND "${CMAKE_CXX_FLAGS}")
    list(PREPEND flags ${CMAKE_CXX${CMAKE_CXX_STANDARD}_STANDARD_COMPILE_OPTION})
    foreach(config IN LISTS CMAKE_CONFIGURATION_TYPES CMAKE_BUILD_TYPE)
        string(TOUPPER "${config}" config)
        separate_arguments(config_flags NATIVE_COMMAND "${CMAKE_CXX_FLAGS_${config}}")
        list(TRANSFORM config_flags REPLACE ".+" "$<$<CONFIG:${config}>:\\0>")
        list(APPEND flags ${config_flags})
    endforeach()
    set(${result} ${flags} PARENT_SCOPE)
endfunction()

# Fills in a template, @variables@ first and then generator expressions.
function(_tessera_bench_generate template output)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${template})
    file(READ ${template} text)
    string(CONFIGURE "${text}" text @ONLY)
    file(GENERATE OUTPUT ${output} CONTENT "${text}")
endfunction()

# tessera_add_bench_executable(<target> SOURCES <file>... [OPTIONS <flag>...] [COMPANIONS <target>...])
#
# With options it is header-only in every configuration, so that they apply to all of Tessera.
function(tessera_add_bench_executable target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;OPTIONS;COMPANIONS")
    _tessera_bench_flags(flags)
    list(APPEND flags ${inlining_flags} ${arg_OPTIONS})
    list(JOIN flags " " flags)
    list(TRANSFORM arg_COMPANIONS REPLACE ".+" "R\"path($<TARGET_FILE:\\0>)path\""
        OUTPUT_VARIABLE companion_literals)
    list(JOIN companion_literals ", " companion_literals)
    set(default_out ${PROJECT_BINARY_DIR}/results/${target}.json)
    set(main ${CMAKE_CURRENT_BINARY_DIR}/generated/$<CONFIG>/${target}_main.cpp)
    _tessera_bench_generate(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/harness/main.cpp.in ${main})

    # The workloads precede the harness on the link line, so theirs are the inline functions kept.
    add_executable(${target} ${arg_SOURCES} ${main})
    target_compile_options(${target} PRIVATE ${arg_OPTIONS})
    target_link_libraries(${target} PRIVATE bench_harness bench_contenders
        $<IF:$<BOOL:${arg_OPTIONS}>,tessera::tessera,tessera_dev>)
    if(arg_COMPANIONS)
        add_dependencies(${target} ${arg_COMPANIONS})
    endif()
endfunction()

set(gnu_like_compiler FALSE)
if(NOT MSVC AND NOT CMAKE_CROSSCOMPILING)
    set(gnu_like_compiler TRUE)
endif()

file(GLOB workloads CONFIGURE_DEPENDS workloads/*.cpp)
if(NOT gnu_like_compiler)
    list(FILTER workloads EXCLUDE REGEX "/compile\\.cpp$")
endif()

tessera_add_precompiled_header(bench <random> <benchmark/benchmark.h>
    "$<$<TARGET_EXISTS:EnTT::EnTT>:<entt/entity/registry.hpp$<ANGLE-R>>")
target_link_libraries(precompiled_bench PRIVATE bench_contenders)

# To measure, each workload is compiled alone. Builds that only check them join the files, which is
# why each has a namespace of its own.
option(TESSERA_DEV_JOIN_WORKLOADS "Compile the workloads in a few translation units" OFF)
mark_as_advanced(TESSERA_DEV_JOIN_WORKLOADS)

set(all_objects "")
foreach(source IN LISTS workloads)
    cmake_path(GET source STEM name)
    add_library(bench_rows_${name} OBJECT EXCLUDE_FROM_ALL ${source})
    target_link_libraries(bench_rows_${name} PRIVATE bench_contenders tessera_dev)
    target_precompile_headers(bench_rows_${name} REUSE_FROM precompiled_bench)
    tessera_add_bench_executable(tessera_bench_${name} SOURCES $<TARGET_OBJECTS:bench_rows_${name}>)
    set_target_properties(tessera_bench_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
    list(APPEND all_objects $<TARGET_OBJECTS:bench_rows_${name}>)
endforeach()

if(TESSERA_DEV_JOIN_WORKLOADS)
    add_library(bench_rows OBJECT ${workloads})
    target_link_libraries(bench_rows PRIVATE bench_contenders tessera_dev)
    set_target_properties(bench_rows PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 11)
    set(all_objects $<TARGET_OBJECTS:bench_rows>)
endif()

add_subdirectory(self_test)

set(companions "")
if(gnu_like_compiler)
    add_subdirectory(programs)
    add_subdirectory(vectorisation)
    add_subdirectory(debug)
    # The rows and tests above compile these themselves. A target gives them compile commands.
    add_library(bench_samples OBJECT EXCLUDE_FROM_ALL vectorisation/loop.cpp
        $<$<TARGET_EXISTS:EnTT::EnTT>:programs/with_entt.cpp>)
    target_link_libraries(bench_samples PRIVATE bench_contenders tessera_dev)
    get_property(companions DIRECTORY debug PROPERTY BUILDSYSTEM_TARGETS)
endif()

tessera_add_bench_executable(tessera_bench SOURCES ${all_objects} COMPANIONS ${companions})
add_test(NAME bench.check COMMAND tessera_bench --check --filter -compile/)
if(gnu_like_compiler)
    add_test(NAME bench.check_compile COMMAND tessera_bench --check --filter compile/)
    set_tests_properties(bench.check_compile PROPERTIES TIMEOUT 900)
endif()
