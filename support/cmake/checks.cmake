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

function(tessera_add_compile_fail_tests)
    separate_arguments(flags NATIVE_COMMAND "${CMAKE_CXX_FLAGS}")
    # A quoted source line could satisfy the pattern in place of the message.
    if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
        list(APPEND flags -fno-caret-diagnostics)
    else()
        list(APPEND flags -fno-diagnostics-show-caret)
    endif()
    file(GLOB sources CONFIGURE_DEPENDS compile_fail/*.cpp)
    foreach(source IN LISTS sources)
        cmake_path(GET source STEM name)
        add_test(NAME compile_fail.${name}
            COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/support/compile_fail.py ${source}
                ${CMAKE_CXX_COMPILER} ${CMAKE_CXX${CMAKE_CXX_STANDARD}_STANDARD_COMPILE_OPTION}
                ${flags} -I${PROJECT_SOURCE_DIR}/include -I${PROJECT_SOURCE_DIR}/tests
                -I$<JOIN:$<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>,$<SEMICOLON>-I>
            COMMAND_EXPAND_LISTS)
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
        set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS
            "-UNDEBUG;-Wno-shadow;-Wno-unused;-Wno-unused-parameter;-Wno-unused-result")
        file(STRINGS ${source} full_language REGEX "catch \\(|throw |typeid|dynamic_cast")
        if(NOT needs AND NOT full_language)
            target_compile_options(docs_${program} PRIVATE ${tessera_bare_flags})
        endif()
        if(NOT TARGET docs_${page})
            add_custom_target(docs_${page})
        endif()
        add_dependencies(docs_${page} docs_${program})
        add_test(NAME docs.${program} COMMAND docs_${program} WORKING_DIRECTORY ${folder})
    endforeach()
endfunction()

# The target `headers` compiles each header alone, and all of them together.
function(tessera_add_header_check)
    tessera_find(libraries "the header check" fmt tbb taskflow opengl)
    if(NOT libraries)
        return()
    endif()
    add_library(headers OBJECT EXCLUDE_FROM_ALL)
    target_link_libraries(headers PRIVATE tessera::tessera tessera_warnings ${libraries})

    set(root ${PROJECT_SOURCE_DIR}/include)
    file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${root} ${root}/*.hpp)
    set(everything "")
    foreach(header IN LISTS headers)
        set(source ${CMAKE_CURRENT_BINARY_DIR}/headers/${header}.cpp)
        file(CONFIGURE OUTPUT ${source} CONTENT
            "#include <${header}>\n#include <${header}> // NOLINT(readability-duplicate-include)\n")
        target_sources(headers PRIVATE ${source})
        if(NOT header MATCHES "/adapters/")
            set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "${tessera_bare_flags}")
        endif()
        string(APPEND everything "#include <${header}>\n")
    endforeach()
    file(CONFIGURE OUTPUT all_headers.cpp CONTENT "${everything}")
    target_sources(headers PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/all_headers.cpp)
endfunction()

# Puts forwarding headers ahead of the real ones, so that the tests get the single header instead.
function(tessera_use_single_header)
    set(script ${PROJECT_SOURCE_DIR}/support/single_header.py)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/single_header)
    file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/*.hpp)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script} ${headers})
    tessera_require(python)
    get_target_property(python Python3::Interpreter LOCATION)
    execute_process(COMMAND ${python} ${script} ${folder}/tessera.hpp --forwarding-headers
        COMMAND_ERROR_IS_FATAL ANY)
    include_directories(BEFORE ${folder})
endfunction()
