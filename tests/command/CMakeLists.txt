# With this flag, which its sanitizers imply, g++ compares fewer addresses at compile time.
tessera_add_test(command_null_checks SOURCES null_checks.cpp)
if(TARGET test_command_null_checks)
    target_compile_options(test_command_null_checks PRIVATE
        $<$<CXX_COMPILER_ID:GNU>:-fno-delete-null-pointer-checks>)
endif()
