# Defines the targets of the layers that need another library, once tessera::tessera exists. The
# checkout, the installed package and the Conan package all use this file. A library is looked for,
# and failing that fetched, only if the project turns out to link to its layer.
cmake_policy(VERSION 3.12...3.25)

# Whether a target in this folder, or in one below it, links to `wanted`.
function(_tessera_is_linked result folder wanted)
    set(${result} TRUE PARENT_SCOPE)
    get_property(targets DIRECTORY "${folder}" PROPERTY BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
        get_property(own TARGET ${target} PROPERTY LINK_LIBRARIES)
        get_property(passed_on TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES)
        if("${own};${passed_on}" MATCHES "${wanted}")
            return()
        endif()
    endforeach()
    get_property(folders DIRECTORY "${folder}" PROPERTY SUBDIRECTORIES)
    foreach(below IN LISTS folders)
        _tessera_is_linked(linked "${below}" "${wanted}")
        if(linked)
            return()
        endif()
    endforeach()
    set(${result} FALSE PARENT_SCOPE)
endfunction()

# Runs at the end of the top-level CMakeLists.txt, when all targets are known.
function(_tessera_provide_library layer)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "USED_BY;PACKAGE;VERSION;TARGET;REPOSITORY;TAG;HEADERS" "")
    _tessera_is_linked(linked "${CMAKE_SOURCE_DIR}" "tessera::(${arg_USED_BY})")
    if(NOT linked)
        return()
    endif()

    if(NOT TARGET ${arg_TARGET})
        find_package(${arg_PACKAGE} ${arg_VERSION} CONFIG QUIET)
    endif()
    if(TARGET ${arg_TARGET})
        # The name is looked up in this folder, where an imported target is sure to be visible.
        target_link_libraries(tessera::${layer} INTERFACE ${arg_TARGET})
        return()
    endif()

    message(STATUS "tessera::${layer} needs ${arg_PACKAGE}, which was not found: fetching ${arg_TAG}")
    include(FetchContent)
    # Only its headers are wanted. Naming a folder that does not exist keeps its own build out.
    FetchContent_Declare(${arg_PACKAGE} GIT_REPOSITORY ${arg_REPOSITORY} GIT_TAG ${arg_TAG}
        GIT_SHALLOW ON SOURCE_SUBDIR headers-only)
    FetchContent_MakeAvailable(${arg_PACKAGE})
    FetchContent_GetProperties(${arg_PACKAGE} SOURCE_DIR source)
    target_include_directories(tessera::${layer} INTERFACE "${source}/${arg_HEADERS}")
endfunction()

# Defines tessera::<layer> over the target `base`. The other arguments describe a header-only
# library for _tessera_provide_library. USED_BY is a regular expression of the layers that need it.
function(_tessera_add_optional_layer layer base)
    if(TARGET tessera::${layer} OR CMAKE_VERSION VERSION_LESS 3.21)
        return()
    endif()
    # Imported, and not an alias, so that a project can export a target that links to it.
    add_library(tessera::${layer} INTERFACE IMPORTED GLOBAL)
    target_link_libraries(tessera::${layer} INTERFACE ${base})
    list(JOIN ARGN " " arguments)
    cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [[${CMAKE_SOURCE_DIR}]]
        CALL _tessera_provide_library ${layer} ${arguments})")
endfunction()

_tessera_add_optional_layer(text tessera::tessera USED_BY text|explorer
    PACKAGE nlohmann_json VERSION 3.11 TARGET nlohmann_json::nlohmann_json
    REPOSITORY https://github.com/nlohmann/json.git TAG v3.12.0 HEADERS include)
_tessera_add_optional_layer(explorer tessera::text USED_BY explorer
    PACKAGE httplib VERSION 0.43 TARGET httplib::httplib
    REPOSITORY https://github.com/yhirose/cpp-httplib.git TAG v0.43.2 HEADERS .)
