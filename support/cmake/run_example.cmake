# Runs `program` with the arguments in `folder`/test_args.txt, and compares what it prints with
# `folder`/expected.txt. Both files are optional.
set(arguments "")
if(EXISTS ${folder}/test_args.txt)
    file(READ ${folder}/test_args.txt arguments)
    separate_arguments(arguments UNIX_COMMAND "${arguments}")
endif()

execute_process(COMMAND ${program} ${arguments}
    OUTPUT_VARIABLE output ECHO_OUTPUT_VARIABLE COMMAND_ERROR_IS_FATAL ANY)

if(EXISTS ${folder}/expected.txt)
    file(READ ${folder}/expected.txt expected)
    if(NOT output STREQUAL expected)
        message("--- expected ---\n${expected}")
        message(FATAL_ERROR "The output differs from ${folder}/expected.txt")
    endif()
endif()
