# The pretty-printers, tried in GDB itself.
set_property(GLOBAL APPEND PROPERTY tessera_claimed_sources ${CMAKE_CURRENT_SOURCE_DIR}/subject.cpp)
if(NOT TESSERA_DEV_SCOPE STREQUAL "all" OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
    return()
endif()

find_program(GDB_PROGRAM gdb)
execute_process(COMMAND ${GDB_PROGRAM} --batch --nx -ex "python import gdb.printing"
    RESULT_VARIABLE failure OUTPUT_QUIET ERROR_QUIET)
if(failure)
    if(TESSERA_STRICT)
        message(FATAL_ERROR "The test of the pretty-printers needs GDB with Python")
    endif()
    message(STATUS "Skipping the test of the pretty-printers, which needs GDB with Python")
    return()
endif()

tessera_add_program(gdb_subject SOURCES subject.cpp)
target_compile_options(gdb_subject PRIVATE -g -O0)
target_compile_options(tessera_compiled PRIVATE -g) # some types are complete only there
add_test(NAME gdb COMMAND ${CMAKE_COMMAND} -Dgdb=${GDB_PROGRAM}
    -Dprogram=$<TARGET_FILE:gdb_subject> -P ${CMAKE_CURRENT_SOURCE_DIR}/run.cmake)
add_test(NAME gdb.front_end COMMAND ${CMAKE_COMMAND} -Dgdb=${GDB_PROGRAM}
    -Dprogram=$<TARGET_FILE:gdb_subject> -P ${CMAKE_CURRENT_SOURCE_DIR}/front_end.cmake)
