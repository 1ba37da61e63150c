# The rows for debug builds: one executable for each optimisation level, which tessera_bench runs.

# The configuration's own flags, -O3 -DNDEBUG in a release build, must not reach this folder.
foreach(config IN LISTS CMAKE_CONFIGURATION_TYPES CMAKE_BUILD_TYPE)
    string(TOUPPER "${config}" config)
    set(CMAKE_CXX_FLAGS_${config} "")
endforeach()

foreach(level IN ITEMS O0 Og)
    tessera_add_bench_executable(tessera_bench_debug_${level} SOURCES rows.cpp OPTIONS -${level})
    target_compile_definitions(tessera_bench_debug_${level}
        PRIVATE TESSERA_BENCH_GROUP="debug_${level}")
endforeach()
