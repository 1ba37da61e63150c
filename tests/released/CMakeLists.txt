# What the first release offered, tried against today's headers. Its files come from git history.
set(commit 8b4ba6d)
set(checkout ${PROJECT_SOURCE_DIR})
set(release ${CMAKE_CURRENT_BINARY_DIR}/${commit})

if(NOT EXISTS ${release})
    find_package(Git REQUIRED)
    execute_process(COMMAND ${GIT_EXECUTABLE} -C ${checkout} archive -o ${release}.tar ${commit}
        RESULT_VARIABLE failure)
    if(failure)
        message(FATAL_ERROR "The release's commit ${commit} is missing: git fetch --unshallow")
    endif()
    file(ARCHIVE_EXTRACT INPUT ${release}.tar DESTINATION ${release})
endif()

tessera_require(python fmt httplib tbb taskflow)
set(script ${checkout}/support/check_release.py)
set(flags "")
foreach(library fmt::fmt httplib::httplib Taskflow::Taskflow)
    get_target_property(folders ${library} INTERFACE_INCLUDE_DIRECTORIES)
    list(APPEND flags ${folders})
endforeach()
list(TRANSFORM flags PREPEND -I)
add_test(NAME released.names COMMAND ${script} ${release} ${checkout} ${flags})

# The check itself, on a small library that breaks the promise in each way.
add_test(NAME released.sample
    COMMAND sh -c "\"$0\" before after >\"$1\"; test $? = 1 && diff expected.txt \"$1\""
        ${script} ${CMAKE_CURRENT_BINARY_DIR}/sample.txt
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/sample)

# The snapshot tests load this file, so it must stay as the release wrote it.
add_test(NAME released.save_file COMMAND ${CMAKE_COMMAND} -E compare_files
    ${release}/tests/snapshot/format_1.save ${checkout}/tests/snapshot/format_1.save)

# From here on, pages, examples and their expected output are the release's. The targets that they
# link to are today's.
include(${checkout}/support/cmake/checks.cmake)
set(PROJECT_SOURCE_DIR ${release})
tessera_add_docs_tests()
add_subdirectory(${release}/examples examples)

# Only where an example includes all of it anyway, so that it hides no missing include.
foreach(example invaders lockstep lua save_with_cereal solar_system)
    target_precompile_headers(example_${example} REUSE_FROM precompiled_library)
endforeach()
