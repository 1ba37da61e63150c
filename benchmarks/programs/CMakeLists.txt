# Tells workloads/compile.cpp how to compile the programs of this folder.

_tessera_bench_flags(flags)
set(include_dirs ${PROJECT_SOURCE_DIR}/include)
if(TARGET EnTT::EnTT)
    list(APPEND include_dirs $<TARGET_PROPERTY:EnTT::EnTT,INTERFACE_INCLUDE_DIRECTORIES>)
endif()
set(words ${CMAKE_CXX_COMPILER} ${flags} "-I$<JOIN:${include_dirs},$<SEMICOLON>-I>")
set(command_literals "R\"word($<JOIN:${words},)word\"$<COMMA> R\"word(>)word\"")

set(folder ${CMAKE_CURRENT_BINARY_DIR}/$<CONFIG>)
_tessera_bench_generate(compile_command.hpp.in ${folder}/compile_command.hpp)
target_include_directories(bench_rows_compile PRIVATE ${folder})
