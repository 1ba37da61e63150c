# One translation unit, since each would compile the JSON library again. That library is only
# headers, so these run under the sanitizers too, which a "// needs:" line would prevent.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
tessera_add_test(text PRECOMPILED suite SOURCES ${sources})
if(TARGET test_text)
    tessera_require(json)
    target_link_libraries(test_text PRIVATE nlohmann_json::nlohmann_json)
    set_target_properties(test_text PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

    # localedef ends with a warning's status, since the locale has only one category.
    execute_process(COMMAND localedef --quiet --force --inputfile ${CMAKE_CURRENT_SOURCE_DIR}/comma.locale
        ${CMAKE_CURRENT_BINARY_DIR}/comma)
    if(EXISTS ${CMAKE_CURRENT_BINARY_DIR}/comma/LC_NUMERIC)
        set_tests_properties(text PROPERTIES ENVIRONMENT LOCPATH=${CMAKE_CURRENT_BINARY_DIR})
    else()
        tessera_skip("the test of a decimal comma" "localedef with its character maps")
    endif()
endif()
