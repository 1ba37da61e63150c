# One small program for each set of update modes that can be compiled out, with the modes that
# reactive, static and each-update properties must then get. Compiling all three out is a
# compile-fail test. They check the preprocessor, so one compiler is enough.
if(NOT TESSERA_DEV_SCOPE STREQUAL "all")
    return()
endif()

function(add_setting name got)
    list(TRANSFORM ARGN REPLACE ".+" "TESSERA_NO_\\0_MODE" OUTPUT_VARIABLE macros)
    tessera_add_program(test_mirror.${name} SOURCES settings/fallback.cpp)
    target_include_directories(test_mirror.${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_compile_definitions(test_mirror.${name} PRIVATE ${macros} "EXPECTED_MODES=${got}")
    add_test(NAME mirror.${name} COMMAND test_mirror.${name})
endfunction()

add_setting(all_modes reactive,static_data,each_update)
add_setting(no_reactive each_update,static_data,each_update REACTIVE)
add_setting(no_static reactive,reactive,each_update STATIC)
add_setting(no_each_update reactive,static_data,reactive EACH_UPDATE)
add_setting(only_reactive reactive,reactive,reactive STATIC EACH_UPDATE)
add_setting(only_static static_data,static_data,static_data REACTIVE EACH_UPDATE)
add_setting(only_each_update each_update,each_update,each_update REACTIVE STATIC)
