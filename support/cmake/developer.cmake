# Settings shared by Tessera's own tests, examples and benchmarks. A consumer never sees them.

# The presets use these to divide the work among configurations. They are not public options.
set(TESSERA_DEV_SCOPE all CACHE STRING "One of all, suites, core, threads, fuzz, demo, explore and released")
set(TESSERA_DEV_FMT "" CACHE STRING "The major version of fmt to insist on")
set(TESSERA_DEV_LIBRARY static CACHE STRING "One of static, shared, headers and single_header")
mark_as_advanced(TESSERA_DEV_SCOPE TESSERA_DEV_FMT TESSERA_DEV_LIBRARY)
if(NOT TESSERA_DEV_SCOPE MATCHES "^(all|suites|core|threads|fuzz|demo|explore|released)$")
    message(FATAL_ERROR "Unknown TESSERA_DEV_SCOPE '${TESSERA_DEV_SCOPE}'")
endif()
if(NOT TESSERA_DEV_LIBRARY MATCHES "^(static|shared|headers|single_header)$")
    message(FATAL_ERROR "Unknown TESSERA_DEV_LIBRARY '${TESSERA_DEV_LIBRARY}'")
endif()

if(NOT CMAKE_CXX_STANDARD)
    set(CMAKE_CXX_STANDARD 20)
endif()
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_library(tessera_warnings INTERFACE)
if(NOT MSVC)
    target_compile_options(tessera_warnings INTERFACE
        -Wall -Wextra -Wpedantic -Wconversion -Wshadow $<$<BOOL:${TESSERA_STRICT}>:-Werror>)
endif()

# Unoptimised, g++ emits std::move and std::forward for each type: one function in thirteen.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 12)
    add_compile_options($<$<CONFIG:Debug>:-ffold-simple-inlines>)
endif()

find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
    # Without these settings ccache gives up on every file that uses a precompiled header.
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env
        CCACHE_DEPEND=1 CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE_PROGRAM})
    add_compile_options("$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endif()

if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CROSSCOMPILING)
    include(CheckLinkerFlag)
    foreach(linker mold lld)
        check_linker_flag(CXX -fuse-ld=${linker} tessera_has_${linker})
        if(tessera_has_${linker})
            add_link_options(-fuse-ld=${linker})
            break()
        endif()
    endforeach()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)

# Clang 19 blames the caller of std::stable_sort for a deprecated call inside libstdc++ 12.
if(CMAKE_CXX_COMPILER_ID MATCHES "Clang" AND NOT tessera_uses_libcxx)
    target_compile_options(tessera_warnings INTERFACE -Wno-deprecated-declarations)
endif()

include(${CMAKE_CURRENT_LIST_DIR}/library.cmake)

# The folders directly inside the current source folder, by name.
function(tessera_subfolders result)
    file(GLOB members CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
        */*.cpp */CMakeLists.txt)
    list(TRANSFORM members REPLACE "/.*" "")
    list(REMOVE_DUPLICATES members)
    set(${result} ${members} PARENT_SCOPE)
endfunction()

# The dependencies that the given sources name on a "// needs: a b" line.
function(tessera_read_needs result)
    set(needs "")
    foreach(source IN LISTS ARGN)
        file(STRINGS ${source} lines REGEX "^// needs:")
        if(lines)
            set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
            string(REPLACE "// needs:" "" lines "${lines}")
            string(REGEX MATCHALL "[a-z0-9]+" names "${lines}")
            list(APPEND needs ${names})
        endif()
    endforeach()
    list(REMOVE_DUPLICATES needs)
    set(${result} ${needs} PARENT_SCOPE)
endfunction()

# tessera_add_precompiled_header(<name> <header>...)
#
# The target precompiled_<name>, which holds <tessera/tessera.hpp> and the given headers. It serves
# only programs that are compiled with the same flags.
function(tessera_add_precompiled_header name)
    set(source ${PROJECT_BINARY_DIR}/precompiled.cpp)
    file(CONFIGURE OUTPUT ${source} CONTENT "")
    add_library(precompiled_${name} OBJECT EXCLUDE_FROM_ALL ${source})
    tessera_find(libraries precompiled_${name} fmt)
    target_link_libraries(precompiled_${name} PRIVATE tessera_dev tessera_warnings ${libraries})
    target_precompile_headers(precompiled_${name} PRIVATE ${ARGN} <tessera/tessera.hpp>)
endfunction()

# tessera_add_program(<target> [EXCLUDE_FROM_ALL] SOURCES <file>... [NEEDS <dependency>...]
#                     [PRECOMPILED <name>] [LIBRARY <target>])
#
# An executable with Tessera, fmt and the project's warnings. If a dependency is missing there is a
# message and no target. `LIBRARY tessera::tessera` makes it header-only in every configuration.
function(tessera_add_program target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "EXCLUDE_FROM_ALL" "PRECOMPILED;LIBRARY" "SOURCES;NEEDS")
    tessera_find(libraries ${target} fmt ${arg_NEEDS})
    if(NOT libraries)
        return()
    endif()
    if(NOT arg_LIBRARY)
        set(arg_LIBRARY tessera_dev)
    endif()
    add_executable(${target} ${arg_SOURCES})
    set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ${arg_EXCLUDE_FROM_ALL})
    target_link_libraries(${target} PRIVATE ${arg_LIBRARY} tessera_warnings ${libraries})
    if(arg_PRECOMPILED)
        target_precompile_headers(${target} REUSE_FROM precompiled_${arg_PRECOMPILED})
    endif()
endfunction()

tessera_add_precompiled_header(library)
