# bench.harness: the harness's own test. It judges no timing.

tessera_add_bench_executable(bench_self_test SOURCES rows.cpp)
add_test(NAME bench.harness
    COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:bench_self_test>
        -P ${CMAKE_CURRENT_SOURCE_DIR}/run.cmake)
