# One world across a host and a plug-in, which is loaded and unloaded at run time.
tessera_add_test(plugin_host SOURCES host.cpp LIBRARY tessera_dev_own_copy)
if(TARGET test_plugin_host)
    add_library(test_plugin_library MODULE library.cpp)
    target_link_libraries(test_plugin_library PRIVATE tessera_dev_own_copy tessera_warnings)
    # A "unique" symbol would keep the library loaded for good.
    target_compile_options(test_plugin_library PRIVATE
        $<$<AND:$<CXX_COMPILER_ID:GNU>,$<PLATFORM_ID:Linux>>:-fno-gnu-unique>)
    set_target_properties(test_plugin_host test_plugin_library PROPERTIES
        CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
    if(NOT WIN32)
        set_target_properties(test_plugin_host PROPERTIES ENABLE_EXPORTS ON)
    endif()
    target_compile_definitions(test_plugin_host PRIVATE
        LIBRARY_PATH="$<TARGET_FILE:test_plugin_library>")
    target_link_libraries(test_plugin_host PRIVATE ${CMAKE_DL_LIBS})
    add_dependencies(test_plugin_host test_plugin_library)
endif()

# The linker keeps the first copy of an inline function that it meets, so both orders are tried.
add_library(test_plugin_unit_checked OBJECT EXCLUDE_FROM_ALL unit.cpp)
add_library(test_plugin_unit_unchecked OBJECT EXCLUDE_FROM_ALL unit.cpp)
add_library(test_plugin_units OBJECT EXCLUDE_FROM_ALL units.cpp)
target_compile_definitions(test_plugin_unit_checked PRIVATE UNIT_CHECKS=1)
target_compile_definitions(test_plugin_unit_unchecked PRIVATE UNIT_CHECKS=0)
foreach(objects unit_checked unit_unchecked units)
    target_link_libraries(test_plugin_${objects} PRIVATE tessera_dev tessera_warnings)
endforeach()
target_link_libraries(test_plugin_units PRIVATE Catch2::Catch2)
if(NOT TESSERA_DEV_SCOPE STREQUAL "threads")
    set(order checked unchecked)
    foreach(first IN LISTS order)
        set(sources ${order})
        list(REMOVE_ITEM sources ${first})
        add_executable(test_plugin_${first}_first $<TARGET_OBJECTS:test_plugin_unit_${first}>
            $<TARGET_OBJECTS:test_plugin_unit_${sources}> $<TARGET_OBJECTS:test_plugin_units>)
        target_link_libraries(test_plugin_${first}_first PRIVATE tessera_dev Catch2::Catch2WithMain)
        add_test(NAME plugin_${first}_first COMMAND test_plugin_${first}_first)
    endforeach()
endif()

# The headers after those of the platform, with its macros in force. Header-only, so that the .ipp
# files meet them too, except where an edit to one must recompile little.
set(library tessera::tessera)
if(TESSERA_DEV_LIBRARY STREQUAL "shared")
    set(library tessera_dev)
endif()
set(every_layer "")
if(TESSERA_DEV_SCOPE STREQUAL "all")
    set(every_layer NEEDS json httplib DEFINITIONS EVERY_LAYER)
endif()
tessera_add_test(plugin_macros SOURCES macros.cpp LIBRARY ${library} ${every_layer})

# A program with one file in each mode stops before `main`.
add_library(test_plugin_header_only OBJECT EXCLUDE_FROM_ALL mixed_modes.cpp)
target_link_libraries(test_plugin_header_only PRIVATE tessera::tessera tessera_warnings)
if(TESSERA_DEV_SCOPE STREQUAL "all" AND NOT WIN32)
    tessera_add_program(test_plugin_mixed_modes LIBRARY tessera::compiled
        SOURCES mixed_modes.cpp $<TARGET_OBJECTS:test_plugin_header_only>)
    # ctest fails a test that aborts, whatever it printed, so a shell runs it.
    add_test(NAME plugin_mixed_modes COMMAND sh -c "\"$0\"; echo status $?"
        $<TARGET_FILE:test_plugin_mixed_modes>)
    set_tests_properties(plugin_mixed_modes PROPERTIES PASS_REGULAR_EXPRESSION
        "built with TESSERA_COMPILED, and some without.*tessera::compiled.*status [1-9]")
endif()
