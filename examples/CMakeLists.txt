# Each folder is one program, as docs/building.md describes. Adding one needs no edit here.

# tessera_add_example(<name> [SOURCES <file>...] [NEEDS <dependency>...])
#
# The target example_<name>, built from the *.cpp of examples/<name> unless sources are given.
function(tessera_add_example name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;NEEDS")
    set(folder ${PROJECT_SOURCE_DIR}/examples/${name})
    if(NOT arg_SOURCES)
        file(GLOB arg_SOURCES CONFIGURE_DEPENDS ${folder}/*.cpp)
    endif()
    tessera_read_needs(needs ${arg_SOURCES})
    tessera_add_program(example_${name} SOURCES ${arg_SOURCES} NEEDS ${needs} ${arg_NEEDS}
        PRECOMPILED ${precompiled})
    if(NOT TARGET example_${name})
        return()
    endif()

    set(output_folder ${PROJECT_BINARY_DIR}/examples/${name})
    set_target_properties(example_${name} PROPERTIES
        OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${output_folder})
    target_include_directories(example_${name} PRIVATE ${PROJECT_SOURCE_DIR}/examples)
    target_compile_definitions(example_${name} PRIVATE EXAMPLE_DIR="${folder}")
    add_test(NAME example.${name}
        COMMAND ${CMAKE_COMMAND} -Dprogram=$<TARGET_FILE:example_${name}> -Dfolder=${folder}
            -P ${PROJECT_SOURCE_DIR}/support/cmake/run_example.cmake
        WORKING_DIRECTORY ${output_folder})
endfunction()

tessera_require(fmt)
tessera_subfolders(folders)
set(precompiled library)
if(TESSERA_DEV_SCOPE STREQUAL "demo")
    set(folders particles)
    set(precompiled "") # one program cannot repay it
elseif(TESSERA_DEV_SCOPE STREQUAL "explore")
    set(folders battle)
    set(precompiled "")
endif()

foreach(folder IN LISTS folders)
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
        add_subdirectory(${folder})
    else()
        tessera_add_example(${folder})
    endif()
endforeach()
