tessera_add_example(lua)
if(TARGET example_lua)
    set(folder ${CMAKE_CURRENT_SOURCE_DIR}/closing)
    add_test(NAME example.lua.closing
        COMMAND ${CMAKE_COMMAND} -Dprogram=$<TARGET_FILE:example_lua> -Dfolder=${folder}
            -P ${PROJECT_SOURCE_DIR}/support/cmake/run_example.cmake
        WORKING_DIRECTORY ${folder})
endif()
