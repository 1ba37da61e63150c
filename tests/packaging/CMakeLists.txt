# Each way of getting Tessera, tried by a project in a temporary folder outside the checkout.
find_package(Git QUIET)
find_package(PkgConfig QUIET)

# Where the tests must run again within seconds of an edit, a way is tried header-only, and only
# when the packaging has changed since it last passed.
set(quick OFF)
if(TESSERA_DEV_LIBRARY STREQUAL "shared")
    set(quick ON)
endif()

tessera_require(json)
set(json_includes $<TARGET_PROPERTY:nlohmann_json::nlohmann_json,INTERFACE_INCLUDE_DIRECTORIES>)

function(add_packaging_test way)
    add_test(NAME packaging.${way}
        COMMAND ${CMAKE_COMMAND} -Dway=${way} -Dcheckout=${PROJECT_SOURCE_DIR} -Dquick=${quick}
            -Dversion=${PROJECT_VERSION} -Dcompiler=${CMAKE_CXX_COMPILER}
            -Djson_package=${nlohmann_json_DIR} "-Djson_headers=$<REMOVE_DUPLICATES:${json_includes}>"
            -Dgenerator=${CMAKE_GENERATOR} ${ARGN} -P ${CMAKE_CURRENT_SOURCE_DIR}/run.cmake)
endfunction()

# One way also has the project's warnings, and neither exceptions nor RTTI.
list(JOIN tessera_bare_flags " " flags)
add_packaging_test(add_subdirectory
    "-Dflags=${flags} $<JOIN:$<TARGET_PROPERTY:tessera_warnings,INTERFACE_COMPILE_OPTIONS>, >")
add_packaging_test(find_package)

if(GIT_FOUND)
    add_packaging_test(fetch_content -Dgit=${GIT_EXECUTABLE})
else()
    tessera_skip(packaging.fetch_content git)
endif()

if(PKG_CONFIG_FOUND)
    add_packaging_test(pkg_config)
else()
    tessera_skip(packaging.pkg_config pkg-config)
endif()

# For clang-tidy, which needs a compile command for each source.
add_library(packaging_sources OBJECT EXCLUDE_FROM_ALL
    consumer/main.cpp consumer/engine.cpp consumer/game.cpp consumer/editor/editor.cpp)
target_link_libraries(packaging_sources PRIVATE tessera_dev nlohmann_json::nlohmann_json)
