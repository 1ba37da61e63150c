# Catch2 executables: one for each folder of tests/, and those that a folder adds by hand.

# Emulated platforms are slow, so they run only these folders.
set(tessera_core_folders base storage world query command schedule plugin)

# No try block around each assertion. An exception from one still fails its test case, and ends it.
set(tessera_catch_settings CATCH_CONFIG_FAST_COMPILE)

function(_tessera_add_catch_program target)
    tessera_add_program(${target} ${ARGN})
    if(TARGET ${target})
        target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
        target_link_libraries(${target} PRIVATE Catch2::Catch2WithMain)
        target_compile_definitions(${target} PRIVATE ${tessera_catch_settings})
    endif()
endfunction()

function(tessera_add_precompiled_suite_header)
    tessera_add_precompiled_header(suite
        <algorithm> <array> <atomic> <chrono> <condition_variable> <functional> <map> <memory>
        <memory_resource> <mutex> <numeric> <optional> <random> <ranges> <set> <span> <sstream>
        <string> <thread> <tuple> <unordered_map> <variant> <vector>
        <catch2/catch_test_macros.hpp> <catch2/generators/catch_generators.hpp>
        <catch2/matchers/catch_matchers_string.hpp>)
    target_link_libraries(precompiled_suite PRIVATE Catch2::Catch2)
    target_compile_definitions(precompiled_suite PRIVATE ${tessera_catch_settings})
endfunction()

# Whether any of the sources mentions threads, which makes it worth a ThreadSanitizer build.
function(_tessera_mentions_threads result)
    set(${result} FALSE PARENT_SCOPE)
    foreach(source IN LISTS ARGN)
        file(STRINGS ${source} lines REGEX "thread" LIMIT_COUNT 1)
        if(lines)
            set(${result} TRUE PARENT_SCOPE)
        endif()
    endforeach()
endfunction()

# tessera_add_test(<name> SOURCES <file>... [NEEDS <dependency>...] [DEFINITIONS <macro>...]
#                  [PRECOMPILED suite] [LIBRARY <target>])
#
# The executable test_<name>, which ctest runs as <name>. Each source is its own translation unit,
# and is left out of the folder's executable. A configuration that skips the test has no target.
function(tessera_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "PRECOMPILED;LIBRARY" "SOURCES;NEEDS;DEFINITIONS")
    set(sources "")
    foreach(source IN LISTS arg_SOURCES)
        cmake_path(ABSOLUTE_PATH source NORMALIZE)
        list(APPEND sources ${source})
    endforeach()
    set_property(GLOBAL APPEND PROPERTY tessera_claimed_sources ${sources})

    # Third-party binaries are not built for the sanitizers or the other platforms.
    if(arg_NEEDS AND NOT TESSERA_DEV_SCOPE STREQUAL "all")
        return()
    endif()
    if(TESSERA_DEV_SCOPE STREQUAL "threads")
        _tessera_mentions_threads(threaded ${sources})
        if(NOT threaded)
            return()
        endif()
    endif()

    _tessera_add_catch_program(test_${name} SOURCES ${sources} NEEDS ${arg_NEEDS}
        PRECOMPILED ${arg_PRECOMPILED} LIBRARY ${arg_LIBRARY})
    if(TARGET test_${name})
        target_compile_definitions(test_${name} PRIVATE ${arg_DEFINITIONS})
        add_test(NAME ${name} COMMAND test_${name})
    endif()
endfunction()

# The *.cpp of a folder that its own CMakeLists.txt, if it has one, did not use.
function(_tessera_unclaimed_sources result folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    if(EXISTS ${folder}/CMakeLists.txt)
        add_subdirectory(${folder})
        get_property(claimed GLOBAL PROPERTY tessera_claimed_sources)
        get_property(targets DIRECTORY ${folder} PROPERTY BUILDSYSTEM_TARGETS)
        foreach(target IN LISTS targets)
            get_property(target_sources TARGET ${target} PROPERTY SOURCES)
            foreach(source IN LISTS target_sources)
                cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${folder} NORMALIZE)
                list(APPEND claimed ${source})
            endforeach()
        endforeach()
        list(REMOVE_ITEM sources ${claimed} "")
    endif()
    set(${result} ${sources} PARENT_SCOPE)
endfunction()

# Turns tests/<name>/*.cpp into test_<name>, compiled as one translation unit. For quick edits, each
# file can also be built alone as test_<name>.<file>; a file with a "// needs:" line always is.
function(tessera_add_test_folder name)
    if(TESSERA_DEV_SCOPE STREQUAL "core" AND NOT name IN_LIST tessera_core_folders)
        return()
    endif()
    _tessera_unclaimed_sources(sources ${CMAKE_CURRENT_SOURCE_DIR}/${name})

    set(together "")
    foreach(source IN LISTS sources)
        cmake_path(GET source STEM file)
        tessera_read_needs(needs ${source})
        _tessera_mentions_threads(threaded ${source})
        if(needs)
            tessera_add_test(${name}.${file} PRECOMPILED suite SOURCES ${source} NEEDS ${needs})
        elseif(threaded OR NOT TESSERA_DEV_SCOPE STREQUAL "threads")
            list(APPEND together ${source})
            _tessera_add_catch_program(test_${name}.${file} PRECOMPILED suite EXCLUDE_FROM_ALL
                SOURCES ${source})
        endif()
    endforeach()

    if(together)
        tessera_add_test(${name} PRECOMPILED suite SOURCES ${together})
        set_target_properties(test_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    endif()
endfunction()
