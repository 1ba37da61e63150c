# Opens variables of `program` through GDB's machine interface, as an IDE does, in two locales.
set(here ${CMAKE_CURRENT_LIST_DIR})
file(READ ${here}/subject.cpp source)
string(REGEX REPLACE "// stop here.*" "" source "${source}")
string(REGEX REPLACE "[^\n]" "" line_ends "${source}")
string(LENGTH "${line_ends}." line)

set(expected
    "value=\"entity 0v2\""
    "numchild=\"3\",children"
    "name=\"odd.[resource3]\""
    "value=\"{position = {x = 1, y = 0}}\""
    [[caf\\xff\\n = <4 bytes]]
    "name=\"crowd.[1v1]\""
    "unreadable world")

foreach(locale C C.UTF-8)
    execute_process(
        COMMAND ${CMAKE_COMMAND} -E env LC_ALL=${locale} ${gdb} --nx --quiet --interpreter=mi
            -x ${here}/../../support/gdb/tessera.py -ex "break subject.cpp:${line}" ${program}
        INPUT_FILE ${here}/front_end.txt
        OUTPUT_VARIABLE output ERROR_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
    if(output MATCHES "\\^error|Python Exception|error reading")
        message(FATAL_ERROR "GDB reported an error in the locale ${locale}:\n${output}")
    endif()
    foreach(phrase IN LISTS expected)
        string(FIND "${output}" "${phrase}" at)
        if(at EQUAL -1)
            message(FATAL_ERROR "In the locale ${locale}, GDB did not say ${phrase}:\n${output}")
        endif()
    endforeach()
endforeach()
