# 64-bit Windows from Debian's MinGW-w64, run under wine.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_FIND_ROOT_PATH /usr/x86_64-w64-mingw32)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)

# A folder of tests has more sections than an ordinary COFF object can hold.
set(CMAKE_CXX_FLAGS_INIT -Wa,-mbig-obj)

# GNU ar and ld take twenty seconds over such an object, and LLVM's take less than one.
cmake_path(SET scripts NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../mingw)
set(CMAKE_AR /usr/bin/llvm-ar-19 CACHE FILEPATH "")
set(CMAKE_RANLIB /usr/bin/llvm-ranlib-19 CACHE FILEPATH "")
foreach(kind EXE SHARED MODULE)
    set(CMAKE_${kind}_LINKER_FLAGS_INIT "-fno-use-linker-plugin -B\"${scripts}\"")
endforeach()

set(CMAKE_CROSSCOMPILING_EMULATOR ${scripts}/wine)
