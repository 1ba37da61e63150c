# The installed package. Every path in it is relative, so it can be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/tessera)
set(pkgconfig_dir ${CMAKE_INSTALL_DATADIR}/pkgconfig)

install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/tessera DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/tessera)
install(FILES ${PROJECT_SOURCE_DIR}/support/gdb/tessera.py
    DESTINATION ${CMAKE_INSTALL_DATADIR}/tessera/gdb)
install(TARGETS tessera EXPORT tessera-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT tessera-targets NAMESPACE tessera:: DESTINATION ${package_dir})

# A program that works with one release works with every later one, whatever its major version.
write_basic_package_version_file(${PROJECT_BINARY_DIR}/tessera-config-version.cmake
    COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES
    ${CMAKE_CURRENT_LIST_DIR}/implementation.cpp
    ${CMAKE_CURRENT_LIST_DIR}/tessera-compiled.cmake
    ${CMAKE_CURRENT_LIST_DIR}/tessera-config.cmake
    ${CMAKE_CURRENT_LIST_DIR}/tessera-optional.cmake
    ${PROJECT_BINARY_DIR}/tessera-config-version.cmake
    DESTINATION ${package_dir})

cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR
    BASE_DIRECTORY ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig
    OUTPUT_VARIABLE includes_from_pkgconfig)
configure_file(${CMAKE_CURRENT_LIST_DIR}/tessera.pc.in tessera.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/tessera.pc DESTINATION ${pkgconfig_dir})
