# One translation unit, since each would compile the explorer and the JSON library again.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
tessera_add_test(explorer PRECOMPILED suite SOURCES ${sources} NEEDS httplib json)
if(TARGET test_explorer)
    set_target_properties(test_explorer PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endif()
