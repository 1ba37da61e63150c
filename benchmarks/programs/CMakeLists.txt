# Tells workloads/compile.cpp how to compile the README's program, and the same with EnTT.

set(readme ${PROJECT_SOURCE_DIR}/README.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${readme})
file(READ ${readme} text)
if(NOT text MATCHES "```cpp\n([^`]*int main\\([^`]*)```")
    message(FATAL_ERROR "README.md has no program for the compile rows to measure")
endif()
set(readme_program ${CMAKE_CURRENT_BINARY_DIR}/readme.cpp)
file(CONFIGURE OUTPUT ${readme_program} CONTENT "@CMAKE_MATCH_1@" @ONLY)

# Each row has its own optimisation level, so the configuration's flags stay out.
separate_arguments(flags NATIVE_COMMAND "${CMAKE_CXX_FLAGS}")
list(PREPEND flags ${CMAKE_CXX${CMAKE_CXX_STANDARD}_STANDARD_COMPILE_OPTION} -pthread)
set(include_dirs ${PROJECT_SOURCE_DIR}/include)
if(TARGET EnTT::EnTT)
    list(APPEND include_dirs $<TARGET_PROPERTY:EnTT::EnTT,INTERFACE_INCLUDE_DIRECTORIES>)
endif()
set(words ${CMAKE_CXX_COMPILER} ${flags} "-I$<JOIN:${include_dirs},$<SEMICOLON>-I>")
set(command_literals "R\"word($<JOIN:${words},)word\"$<COMMA> R\"word(>)word\"")

set(folder ${CMAKE_CURRENT_BINARY_DIR}/$<CONFIG>)
_tessera_bench_generate(compile_command.hpp.in ${folder}/compile_command.hpp)
target_include_directories(bench_contenders INTERFACE ${folder})
