# Defines tessera::compiled, once tessera::tessera exists. The checkout, the installed package and
# the Conan package all use this file. The library is built by the project that links to it, with
# that project's compiler and flags, so a package holds no binary.
cmake_policy(VERSION 3.12...3.25)

if(CMAKE_CXX_COMPILER_LOADED AND NOT TARGET tessera_compiled)
    add_library(tessera_compiled STATIC EXCLUDE_FROM_ALL
        "${CMAKE_CURRENT_LIST_DIR}/implementation.cpp")
    target_link_libraries(tessera_compiled PUBLIC tessera::tessera)
    target_compile_definitions(tessera_compiled PUBLIC TESSERA_COMPILED)

    # Each executable and shared library gets a copy of its own, as it does of header-only code.
    set_target_properties(tessera_compiled PROPERTIES
        POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
    # A "unique" symbol would keep a plug-in loaded for good.
    target_compile_options(tessera_compiled PRIVATE
        $<$<AND:$<CXX_COMPILER_ID:GNU>,$<PLATFORM_ID:Linux>>:-fno-gnu-unique>)

    # Imported, and not an alias, so that a project can export a target that links to it.
    add_library(tessera::compiled INTERFACE IMPORTED GLOBAL)
    target_link_libraries(tessera::compiled INTERFACE tessera_compiled)
endif()
