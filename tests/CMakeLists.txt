# Tests are found by where they are, as docs/building.md describes. Adding one needs no edit here.
include(${PROJECT_SOURCE_DIR}/support/cmake/checks.cmake)
include(${PROJECT_SOURCE_DIR}/support/cmake/suites.cmake)

tessera_require(fmt)
tessera_add_fuzzers()
if(TESSERA_DEV_SCOPE STREQUAL "fuzz")
    return()
endif()

tessera_require(catch2)

# Windows finds a DLL only beside the program that loads it.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

tessera_add_precompiled_suite_header()
tessera_subfolders(folders)
list(REMOVE_ITEM folders compile_fail fuzz packaging released support)
foreach(folder IN LISTS folders)
    tessera_add_test_folder(${folder})
endforeach()

if(TESSERA_DEV_SCOPE STREQUAL "all" AND NOT MSVC)
    tessera_find(python "the compile-fail tests and the manual's code" python)
    if(python)
        tessera_add_compile_fail_tests()
        tessera_add_docs_tests()
    endif()
    tessera_add_header_check()
    add_subdirectory(packaging)
endif()
