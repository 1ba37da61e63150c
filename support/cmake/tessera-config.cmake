include(CMakeFindDependencyMacro)
find_dependency(Threads)

include("${CMAKE_CURRENT_LIST_DIR}/tessera-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/tessera-compiled.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/tessera-optional.cmake")
