# Fails unless the compiler reports more vectorised loops in loop.cpp than in its control.
# Takes COMPILER, FAMILY (gcc or clang), INCLUDE_DIR, LOOP (each or each_batch) and OUTPUT.

if(FAMILY STREQUAL "gcc")
    set(report_flag -fopt-info-vec-optimized)
    set(report_pattern "loop vectorized")
else()
    set(report_flag -Rpass=loop-vectorize)
    set(report_pattern "remark: vectorized loop")
endif()

function(count_vectorised_loops result)
    execute_process(
        COMMAND "${COMPILER}" -std=c++20 -O3 -DNDEBUG ${report_flag} -DLOOP_${LOOP} ${ARGN}
                "-I${INCLUDE_DIR}" -c "${CMAKE_CURRENT_LIST_DIR}/loop.cpp" -o "${OUTPUT}"
        RESULT_VARIABLE status
        ERROR_VARIABLE report)
    if(NOT status EQUAL 0)
        message(FATAL_ERROR "loop.cpp does not compile:\n${report}")
    endif()
    string(REGEX MATCHALL "${report_pattern}" found "${report}")
    list(LENGTH found count)
    set(${result} ${count} PARENT_SCOPE)
endfunction()

count_vectorised_loops(with_loop)
count_vectorised_loops(in_control -DCONTROL)
set(counts "${with_loop} vectorised loops with it, ${in_control} in the control")
if(NOT with_loop GREATER in_control)
    message(FATAL_ERROR "${COMPILER} did not vectorise the ${LOOP} loop: ${counts}.")
endif()
message(STATUS "The ${LOOP} loop is vectorised: ${counts}.")
