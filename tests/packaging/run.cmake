# Builds and runs consumer/, which gets a copy of the checkout in the given `way`.
cmake_minimum_required(VERSION 3.21)

function(run)
    execute_process(COMMAND ${ARGN} COMMAND_ECHO STDOUT COMMAND_ERROR_IS_FATAL ANY)
endfunction()

function(configure source build)
    run(${CMAKE_COMMAND} -S ${source} -B ${build} -G ${generator}
        -DCMAKE_CXX_COMPILER=${compiler} ${ARGN})
endfunction()

# Fails if anything was provided or fetched, or if the consumer would install files of ours.
function(expect_absent)
    foreach(path IN LISTS ARGN)
        if(EXISTS ${path})
            message(FATAL_ERROR "${path} should not exist")
        endif()
    endforeach()
endfunction()

# The packaging is the build's own files and the list of the library's.
function(fingerprint result)
    file(GLOB_RECURSE text ${checkout}/include/*)
    file(GLOB_RECURSE files ${checkout}/support/cmake/* ${CMAKE_CURRENT_LIST_DIR}/*)
    foreach(path IN LISTS files ITEMS ${checkout}/CMakeLists.txt)
        file(SHA256 ${path} hash)
        list(APPEND text ${hash})
    endforeach()
    string(SHA256 hash "${text} ${version} ${compiler} ${flags}")
    set(${result} ${hash} PARENT_SCOPE)
endfunction()

fingerprint(packaging)
set(passed ${CMAKE_CURRENT_BINARY_DIR}/${way}.passed.${packaging})
if(quick AND EXISTS ${passed})
    message("The packaging has not changed since this passed")
    return()
endif()

execute_process(COMMAND mktemp -d
    OUTPUT_VARIABLE work OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
set(ENV{TESSERA_DEPS_DIR} ${work}/deps)

set(source ${work}/tessera)
file(GLOB members ${checkout}/*)
list(FILTER members INCLUDE REGEX "/(CMakeLists.txt|LICENSE|include|support|tests|examples|benchmarks)$")
file(COPY ${members} DESTINATION ${source} PATTERN node_modules EXCLUDE)
file(COPY ${CMAKE_CURRENT_LIST_DIR}/consumer DESTINATION ${work})

if(way STREQUAL "add_subdirectory")
    set(settings -Dsource=${source})
elseif(way STREQUAL "fetch_content")
    # A git hook that runs the tests exports these, and they would lead git to the real repository.
    unset(ENV{GIT_DIR})
    unset(ENV{GIT_INDEX_FILE})
    unset(ENV{GIT_WORK_TREE})
    run(${git} -C ${source} init --quiet)
    run(${git} -C ${source} add .)
    run(${git} -C ${source} -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false
        commit --quiet --message "A copy of the working tree")
    run(${git} -C ${source} branch under-test)
    set(settings -Dsource=file://${source})
else()
    # The package claims to be a later release, which must still serve a request for the first.
    file(READ ${source}/include/tessera/base/version.hpp text)
    string(REGEX REPLACE "(VERSION_MAJOR) [0-9]+" "\\1 99" text "${text}")
    file(WRITE ${source}/include/tessera/base/version.hpp "${text}")
    string(REGEX REPLACE "^[0-9]+(.*)$" "99\\1" version ${version})

    configure(${source} ${work}/package -DBUILD_TESTING=OFF -DCMAKE_INSTALL_PREFIX=${work}/installed)
    run(${CMAKE_COMMAND} --install ${work}/package)
    expect_absent(${work}/package/_deps)
    file(RENAME ${work}/installed ${work}/moved)
    run(${CMAKE_COMMAND} -E compare_files
        ${source}/support/gdb/tessera.py ${work}/moved/share/tessera/gdb/tessera.py)
    file(REMOVE_RECURSE ${source} ${work}/package)
    set(settings -DCMAKE_PREFIX_PATH=${work}/moved -Dversion=${version})
endif()

configure(${work}/consumer ${work}/build -Dway=${way} "-DCMAKE_CXX_FLAGS=${flags}" ${settings})
run(${CMAKE_COMMAND} --build ${work}/build)
run(${work}/build/consumer)
file(GLOB_RECURSE unasked ${work}/build/*tessera_compiled.a)
expect_absent(${unasked})
if(NOT quick AND NOT way STREQUAL "pkg_config")
    run(${CMAKE_COMMAND} --build ${work}/build --target game)
    run(${work}/build/game)
endif()

# Only a project that links to tessera::text looks for the JSON library. Each way then gets the one
# that the tests use: as a package or, with packages hidden, as if it had been fetched.
file(STRINGS ${work}/build/CMakeCache.txt unasked REGEX "nlohmann|NLOHMANN")
if(unasked)
    message(FATAL_ERROR "The project looked for a library that it does not use: ${unasked}")
endif()
if(NOT quick AND way MATCHES "^(find_package|fetch_content)$")
    set(settings -Dnlohmann_json_DIR=${json_package})
    if(way STREQUAL "fetch_content")
        file(COPY ${json_headers}/nlohmann DESTINATION ${work}/json/include)
        set(settings -DCMAKE_DISABLE_FIND_PACKAGE_nlohmann_json=ON
            -DFETCHCONTENT_SOURCE_DIR_NLOHMANN_JSON=${work}/json)
    endif()
    configure(${work}/consumer ${work}/build -Dwith_text=ON ${settings})
    run(${CMAKE_COMMAND} --build ${work}/build --target editor)
    run(${work}/build/editor/editor)
endif()

run(${CMAKE_COMMAND} --install ${work}/build --prefix ${work}/consumer-installed)
expect_absent(${work}/deps ${work}/consumer-installed)

# A failure stops before this, and leaves the folder to look at.
file(REMOVE_RECURSE ${work})
file(TOUCH ${passed})
