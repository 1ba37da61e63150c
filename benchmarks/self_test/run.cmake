# Runs PROGRAM, built from rows.cpp, as a user would, and checks its exit status and its words.

function(expect status arguments)
    separate_arguments(arguments UNIX_COMMAND "${arguments}")
    execute_process(COMMAND ${PROGRAM} ${arguments}
        RESULT_VARIABLE found OUTPUT_VARIABLE output ERROR_VARIABLE output)
    if(NOT found EQUAL status)
        message(SEND_ERROR "'${arguments}' exited with ${found}, not ${status}:\n${output}")
    endif()
    foreach(pattern IN LISTS ARGN)
        if(NOT output MATCHES "${pattern}")
            message(SEND_ERROR "'${arguments}' did not print '${pattern}':\n${output}")
        endif()
    endforeach()
endfunction()

file(REMOVE_RECURSE out)

expect(0 "--quick --filter sound --out out/first.json"
    "sound/quarter +10 +entity +10.0 B +forty +40.0 B +0.25 +0.5 +met"
    "sound/double [^\n]* 2.00 +0.5 +MISSED"
    "sound/over_limit [^\n]* 7.00 B +MISSED"
    "sound/absent_baseline [^\n]* 1 +no baseline"
    "Targets met: 2 of 4")
expect(0 "--growth --filter=sound,-absent --out out/second.json"
    "sound/quarter +10 +100 +1.00x +1.00x +0.25 +0.25 +met"
    "sound/square +10 +100 +10.00x +1.00x +0.25 +2.50 +MISSED")
expect(0 "--compare out/first.json out/second.json"
    "sound/square [^\n]* \\+900% +WORSE"
    "sound/quarter [^\n]* \\+0% +same"
    "sound/absent_baseline +only before")

file(COPY_FILE out/first.json out/copy.json)
expect(0 "--redraw out/copy.json")
execute_process(COMMAND ${CMAKE_COMMAND} -E compare_files out/first.svg out/copy.svg
    COMMAND_ERROR_IS_FATAL ANY)

file(READ out/first.json results)
string(JSON ratio GET "${results}" rows 0 ratio)
file(READ out/first.md markdown)
file(READ out/first.svg chart)
if(NOT ratio EQUAL 0.25 OR NOT markdown MATCHES "\\| sound/quarter " OR NOT chart MATCHES ">0.25 ")
    message(SEND_ERROR "The files in out/ do not all hold the ratio of sound/quarter")
endif()

expect(0 "--check --filter -faulty" "passed: 5 of 5")
expect(1 "--check" "skipper: the total is 2, not 1" "expected nothing" "passed: 5 of 7")
expect(1 "--quick --filter faulty --out out/faulty.json" "faulty/peer [^\n]*CHECK FAILED")

string(SUBSTRING "${results}" 0 400 cut_short)
file(WRITE out/cut.json "${cut_short}")
file(WRITE out/other.json "{\"benchmarks\": []}")
expect(2 "--compare out/first.json out/cut.json" "out/cut.json is not a results file: .*parse error")
expect(2 "--compare out/other.json out/first.json" "key 'format' not found")
expect(2 "--compare out/none.json out/first.json" "cannot read out/none.json")
expect(2 "--compare out/first.json" "needs two results files")
expect(2 "--out out/first.json/inside.json" "cannot write")
expect(2 "--filter nothing --out out/none.json" "no row's name matches")
expect(2 "--scale 1.5" "whole number")
expect(2 "--check --quick" "contradicts")
expect(2 "--fast" "no option --fast")
