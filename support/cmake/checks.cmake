# The tests that are not Catch2 suites: fuzzers, code that must not compile, the manual's code,
# and each header alone.

set(tessera_bare_flags -fno-exceptions -fno-rtti)

# tests/fuzz/<name>.cpp becomes fuzz_<name>. Other configurations can only compile it.
function(tessera_add_fuzzers)
    file(GLOB sources CONFIGURE_DEPENDS fuzz/*.cpp)
    foreach(source IN LISTS sources)
        cmake_path(GET source STEM name)
        # It shares the code of the test folder of its name, all but the Catch2 cases in run.cpp.
        file(GLOB shared CONFIGURE_DEPENDS ${name}/*.cpp)
        list(FILTER shared EXCLUDE REGEX "/run\\.cpp$")
        if(TESSERA_DEV_SCOPE STREQUAL "fuzz")
            tessera_add_program(fuzz_${name} SOURCES ${source} ${shared})
            target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
            # libFuzzer writes to the first corpus, so the committed seeds come second.
            set(corpus ${CMAKE_CURRENT_BINARY_DIR}/corpus/${name})
            file(MAKE_DIRECTORY ${corpus})
            file(GLOB seeds CONFIGURE_DEPENDS LIST_DIRECTORIES ON fuzz/${name}.seeds)
            add_test(NAME fuzz.${name}
                COMMAND fuzz_${name} -seed=1 -max_total_time=15 -timeout=10 ${corpus} ${seeds})
        else()
            tessera_add_program(fuzz_${name} EXCLUDE_FROM_ALL SOURCES ${source} ${shared})
        endif()
        set_target_properties(fuzz_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
        target_include_directories(fuzz_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    endforeach()
endfunction()

# tests/compile_fail/<name>.cpp becomes the target compile_fail_<name>. The build tries the cases,
# so it does so again only when a file that they include has changed. The test shows the report.
function(tessera_add_compile_fail_tests)
    set(script ${PROJECT_SOURCE_DIR}/support/compile_fail.py)
    get_target_property(python Python3::Interpreter LOCATION)
    file(GLOB sources CONFIGURE_DEPENDS compile_fail/*.cpp)
    foreach(source IN LISTS sources)
        cmake_path(GET source STEM name)
        set(target compile_fail_${name})
        set(report ${CMAKE_CURRENT_BINARY_DIR}/${target}.txt)
        add_library(${target} OBJECT ${source})
        set_property(TARGET ${target} PROPERTY
            CXX_COMPILER_LAUNCHER ${python} ${script} ${source} ${report})
        set_property(SOURCE ${source} APPEND PROPERTY OBJECT_DEPENDS ${script})
        target_link_libraries(${target} PRIVATE tessera_dev fmt::fmt)
        target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
        target_compile_definitions(${target} PRIVATE CASE=0)
        # A quoted source line could satisfy the pattern in place of the message.
        target_compile_options(${target} PRIVATE
            $<IF:$<CXX_COMPILER_ID:GNU>,-fno-diagnostics-show-caret,-fno-caret-diagnostics>)

        file(STRINGS ${source} settings REGEX "^#define TESSERA_")
        if(NOT settings)
            target_precompile_headers(${target} REUSE_FROM precompiled_library)
        endif()
        add_test(NAME compile_fail.${name} COMMAND ${CMAKE_COMMAND} -E cat ${report})
        set_tests_properties(compile_fail.${name} PROPERTIES PASS_REGULAR_EXPRESSION "^passed")
    endforeach()
endfunction()

# The code of docs/<page>.md becomes the target docs_<page> and the tests docs.<page>*. It is built
# without exceptions and RTTI unless it uses them, which proves that the API works that way.
function(tessera_add_docs_tests)
    set(script ${PROJECT_SOURCE_DIR}/support/extract_docs.py)
    file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script} ${pages})
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/docs)
    get_target_property(python Python3::Interpreter LOCATION)
    execute_process(COMMAND ${python} ${script} ${folder} ${pages} COMMAND_ERROR_IS_FATAL ANY)

    set(flags -UNDEBUG -Wno-shadow -Wno-unused -Wno-unused-parameter -Wno-unused-result)
    tessera_add_precompiled_header(manual)
    target_compile_options(precompiled_manual PRIVATE -UNDEBUG ${tessera_bare_flags})

    file(GLOB sources ${folder}/*.cpp)
    foreach(source IN LISTS sources)
        cmake_path(GET source STEM page)
        cmake_path(GET source STEM LAST_ONLY program)
        tessera_read_needs(needs ${source})
        tessera_add_program(docs_${program} SOURCES ${source} NEEDS ${needs})
        if(NOT TARGET docs_${program})
            continue()
        endif()
        set_target_properties(docs_${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${folder})
        set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "${flags}")
        file(STRINGS ${source} full_language REGEX "catch \\(|throw |typeid|dynamic_cast")
        set(precompiled "")
        if(NOT needs AND NOT full_language)
            target_compile_options(docs_${program} PRIVATE ${tessera_bare_flags})
            set(precompiled precompiled_manual)
        elseif(CMAKE_BUILD_TYPE STREQUAL "Debug") # elsewhere it has NDEBUG
            set(precompiled precompiled_library)
        endif()
        # Only where the program includes it anyway, so that it hides no missing include.
        file(STRINGS ${source} includes_all REGEX "^#include <tessera/tessera.hpp>")
        if(precompiled AND includes_all)
            target_precompile_headers(docs_${program} REUSE_FROM ${precompiled})
        endif()
        if(NOT TARGET docs_${page})
            add_custom_target(docs_${page})
        endif()
        add_dependencies(docs_${page} docs_${program})
        set(command docs_${program})
        if(EXISTS ${folder}/${program}/expected.txt)
            set(command ${CMAKE_COMMAND} -Dprogram=$<TARGET_FILE:docs_${program}>
                -Dfolder=${folder}/${program} -P ${PROJECT_SOURCE_DIR}/support/cmake/run_example.cmake)
        endif()
        add_test(NAME docs.${program} COMMAND ${command} WORKING_DIRECTORY ${folder})
    endforeach()
endfunction()

# Adds to a target a source that includes the given headers.
function(_tessera_check_headers target source flags)
    list(TRANSFORM ARGN REPLACE ".+" "#include <\\0> // NOLINT(readability-duplicate-include)\n"
        OUTPUT_VARIABLE lines)
    list(JOIN lines "" text)
    set(source ${CMAKE_CURRENT_BINARY_DIR}/headers/${source}.cpp)
    file(CONFIGURE OUTPUT ${source} CONTENT "${text}")
    target_sources(${target} PRIVATE ${source})
    set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "${flags}")
endfunction()

# The target `headers` compiles all headers together. `each_header` has each of them alone, and
# support/check_headers.py goes through its compile commands.
#
# In the compiled mode no .ipp file can make up for an include that a header lacks. Header-only,
# the .ipp files must compile whichever header comes first, and users start from a public one.
function(tessera_add_header_check)
    tessera_find(libraries "the header check" fmt httplib tbb taskflow opengl)
    if(NOT libraries OR NOT TARGET Python3::Interpreter)
        return()
    endif()
    foreach(target headers each_header)
        add_library(${target} OBJECT EXCLUDE_FROM_ALL)
        target_link_libraries(${target} PRIVATE tessera::tessera tessera_warnings ${libraries})
    endforeach()

    set(root ${PROJECT_SOURCE_DIR}/include)
    file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${root} ${root}/*.hpp)
    foreach(header IN LISTS headers)
        set(flags ${tessera_bare_flags})
        if(header MATCHES "/adapters/")
            set(flags "")
        endif()
        _tessera_check_headers(each_header compiled/${header} "${flags};-DTESSERA_COMPILED"
            ${header} ${header})
        if(NOT header MATCHES "/detail/|/implementation\\.hpp")
            _tessera_check_headers(each_header header_only/${header} "${flags}" ${header})
        endif()
    endforeach()
    list(REMOVE_ITEM headers tessera/implementation.hpp)
    _tessera_check_headers(headers all "" ${headers})

    # What the single header leaves out works before it and after it.
    set(single ${CMAKE_CURRENT_BINARY_DIR}/headers/single/tessera.hpp)
    set(script ${PROJECT_SOURCE_DIR}/support/single_header.py)
    file(GLOB_RECURSE joined ${root}/*.[hi]pp)
    add_custom_command(OUTPUT ${single} COMMAND Python3::Interpreter ${script} ${single}
        DEPENDS ${script} ${joined})
    target_sources(headers PRIVATE ${single})
    list(FILTER headers INCLUDE REGEX "^tessera/(adapters|fields|inspect)")
    _tessera_check_headers(headers single/first "" ${single} ${headers})
    _tessera_check_headers(headers single/last "" ${headers} ${single})
endfunction()
