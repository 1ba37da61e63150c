# Stops `program` in `gdb`, runs commands.gdb, and compares what that prints with expected.txt.
set(here ${CMAKE_CURRENT_LIST_DIR})
file(READ ${here}/subject.cpp source)
string(REGEX REPLACE "// stop here.*" "" source "${source}")
string(REGEX REPLACE "[^\n]" "" line_ends "${source}")
string(LENGTH "${line_ends}." line)

execute_process(
    COMMAND ${gdb} --batch --nx -x ${here}/../../support/gdb/tessera.py -ex "set print pretty on"
        -ex "break subject.cpp:${line}" -ex run -x ${here}/commands.gdb ${program}
    OUTPUT_VARIABLE output ECHO_OUTPUT_VARIABLE COMMAND_ERROR_IS_FATAL ANY)

string(REGEX REPLACE "^.*\nbegin\n(.*)end\n.*$" "\\1" output "${output}")
string(REPLACE "(anonymous namespace)" "{anonymous}" output "${output}") # clang's spelling
file(READ ${here}/expected.txt expected)
if(NOT output STREQUAL expected)
    message("--- expected ---\n${expected}")
    message(FATAL_ERROR "The output differs from ${here}/expected.txt")
endif()
