# Each way of getting Tessera, tried by a project in a temporary folder outside the checkout.
find_package(Git QUIET)
find_package(PkgConfig QUIET)

function(add_packaging_test way)
    add_test(NAME packaging.${way}
        COMMAND ${CMAKE_COMMAND} -Dway=${way} -Dcheckout=${PROJECT_SOURCE_DIR}
            -Dversion=${PROJECT_VERSION} -Dcompiler=${CMAKE_CXX_COMPILER}
            -Dgenerator=${CMAKE_GENERATOR} ${ARGN} -P ${CMAKE_CURRENT_SOURCE_DIR}/run.cmake)
endfunction()

add_packaging_test(add_subdirectory)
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

# The consumer's program, with the project's warnings and without exceptions or RTTI.
tessera_add_program(no_exceptions SOURCES consumer/main.cpp)
target_compile_options(no_exceptions PRIVATE ${tessera_bare_flags})
add_test(NAME no_exceptions COMMAND no_exceptions)
