# The target tessera_dev: Tessera as its own tests, examples and benchmarks link to it.
#
# TESSERA_DEV_LIBRARY chooses its form:
#   static         tessera::compiled
#   shared         on Linux, the same objects as a shared library, so that an edit relinks no program
#   headers        header-only
#   single_header  header-only, from the generated single header

# Replaces the one source of tessera_compiled by one for each layer, so that an edit recompiles
# little.
function(_tessera_split_by_layer)
    set(list_file ${PROJECT_SOURCE_DIR}/include/tessera/implementation.hpp)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${list_file})
    file(STRINGS ${list_file} lines REGEX "^#include")

    set(layers "")
    foreach(line IN LISTS lines)
        if(line MATCHES "^#include <tessera/([a-z_]+)/")
            list(APPEND layers ${CMAKE_MATCH_1})
            string(APPEND text_of_${CMAKE_MATCH_1} "${line}\n")
        endif()
    endforeach()

    list(REMOVE_DUPLICATES layers)
    set_property(TARGET tessera_compiled PROPERTY SOURCES "")
    foreach(layer IN LISTS layers)
        set(source ${PROJECT_BINARY_DIR}/library/${layer}.cpp)
        file(CONFIGURE OUTPUT ${source} CONTENT "${text_of_${layer}}")
        target_sources(tessera_compiled PRIVATE ${source})
    endforeach()
endfunction()

# Puts forwarding headers ahead of the real ones, so that every program gets the single header.
function(_tessera_use_single_header)
    set(script ${PROJECT_SOURCE_DIR}/support/single_header.py)
    set(folder ${PROJECT_BINARY_DIR}/single_header)
    file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/*.[hi]pp)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script} ${headers})
    tessera_require(python)
    get_target_property(python Python3::Interpreter LOCATION)
    execute_process(COMMAND ${python} ${script} ${folder}/tessera.hpp --forwarding-headers
        COMMAND_ERROR_IS_FATAL ANY)
    include_directories(BEFORE ${folder})
endfunction()

_tessera_split_by_layer()
target_link_libraries(tessera_compiled PRIVATE tessera_warnings)

# The target was made before these were set, so it did not take them up.
foreach(setting CXX_STANDARD CXX_EXTENSIONS CXX_COMPILER_LAUNCHER EXPORT_COMPILE_COMMANDS)
    set_property(TARGET tessera_compiled PROPERTY ${setting} ${CMAKE_${setting}})
endforeach()

# tessera_dev_own_copy is for the tests of plug-ins, where each binary must have its own copy.
add_library(tessera_dev INTERFACE)
add_library(tessera_dev_own_copy INTERFACE)

if(TESSERA_DEV_LIBRARY STREQUAL "shared" AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
    # With every symbol visible, a program and the library share the variables that tell one binary
    # from another, and behave as the one binary that static linking would give.
    set(one_binary ${PROJECT_BINARY_DIR}/one_binary)
    file(CONFIGURE OUTPUT ${one_binary}/tessera/base/detail/config.hpp @ONLY CONTENT [[
#include "@PROJECT_SOURCE_DIR@/include/tessera/base/detail/config.hpp"
#undef TESSERA_DETAIL_PER_MODULE
#define TESSERA_DETAIL_PER_MODULE
]])
    set_target_properties(tessera_compiled PROPERTIES CXX_VISIBILITY_PRESET default)
    target_include_directories(tessera_compiled PRIVATE ${one_binary})
    add_library(tessera_shared SHARED EXCLUDE_FROM_ALL $<TARGET_OBJECTS:tessera_compiled>)
    set_target_properties(tessera_shared PROPERTIES LINKER_LANGUAGE CXX)
    target_link_libraries(tessera_shared PRIVATE
        $<TARGET_PROPERTY:tessera_compiled,LINK_LIBRARIES>)
    set(CMAKE_LINK_DEPENDS_NO_SHARED ON)

    target_link_libraries(tessera_dev INTERFACE tessera_shared tessera::tessera)
    target_compile_definitions(tessera_dev INTERFACE TESSERA_COMPILED)
    target_include_directories(tessera_dev INTERFACE ${one_binary})
    target_link_options(tessera_dev INTERFACE -rdynamic)
    # Here the linker hides what the compiler did not, or a plug-in would use its host's copy. The
    # names that stay visible are those marked TESSERA_DETAIL_PER_PROCESS.
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/own_copy.map CONTENT [[
{
    global:
        _ZN7tessera6detail14current_systemE;
        _ZN7tessera6detail15current_refreshE;
        _ZN7tessera6detail25installed_failure_handlerE;
        _ZN7tessera6detail25installed_warning_handlerE;
    local: *7tessera*;
};
]])
    target_link_libraries(tessera_dev_own_copy INTERFACE tessera::compiled)
    target_link_options(tessera_dev_own_copy INTERFACE
        LINKER:--version-script=${PROJECT_BINARY_DIR}/own_copy.map)
elseif(TESSERA_DEV_LIBRARY MATCHES "^(shared|static)$")
    target_link_libraries(tessera_dev INTERFACE tessera::compiled)
    target_link_libraries(tessera_dev_own_copy INTERFACE tessera::compiled)
else()
    target_link_libraries(tessera_dev INTERFACE tessera::tessera)
    target_link_libraries(tessera_dev_own_copy INTERFACE tessera::tessera)
    if(TESSERA_DEV_LIBRARY STREQUAL "single_header")
        _tessera_use_single_header()
    endif()
endif()
