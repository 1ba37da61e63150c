# These replace functions of the C library, so each is a program of its own.
set_property(GLOBAL APPEND PROPERTY tessera_claimed_sources ${CMAKE_CURRENT_SOURCE_DIR}/syncing.cpp)
if(TESSERA_DEV_SCOPE STREQUAL "all" AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
    tessera_add_test(snapshot.syncing SOURCES syncing.cpp LIBRARY tessera::tessera)
    tessera_add_test(snapshot.syncing_as_apple SOURCES syncing.cpp LIBRARY tessera::tessera
        DEFINITIONS AS_APPLE)
endif()
