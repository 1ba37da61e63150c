# bench.vectorised.<compiler>.<loop>, for this build's compiler and for the other family's if found.

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    set(gcc ${CMAKE_CXX_COMPILER})
    find_program(clang NAMES clang++-19 clang++ NO_CACHE)
else()
    set(clang ${CMAKE_CXX_COMPILER})
    if(NOT APPLE)
        find_program(gcc NAMES g++ NO_CACHE)
    endif()
endif()

foreach(family IN ITEMS gcc clang)
    if(NOT ${family})
        continue()
    endif()
    foreach(loop IN ITEMS each each_batch)
        add_test(NAME bench.vectorised.${family}.${loop}
            COMMAND ${CMAKE_COMMAND} -DCOMPILER=${${family}} -DFAMILY=${family} -DLOOP=${loop}
                -DINCLUDE_DIR=${PROJECT_SOURCE_DIR}/include -DOUTPUT=${family}_${loop}.o
                -P ${CMAKE_CURRENT_SOURCE_DIR}/check.cmake)
    endforeach()
endforeach()
