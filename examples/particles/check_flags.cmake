# Runs `program` as a user would, with good flags and bad.
function(expect wanted_status pattern)
    execute_process(COMMAND ${program} ${ARGN}
        RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
    if(NOT status EQUAL wanted_status OR NOT output MATCHES "${pattern}")
        message(FATAL_ERROR "'${ARGN}' gave status ${status}, and should give ${wanted_status} "
            "and print '${pattern}':\n${output}")
    endif()
    set(matched "${CMAKE_MATCH_0}" PARENT_SCOPE)
endfunction()

expect(0 "^usage: particles" --help)
expect(2 "there is no flag '--colour'" --colour red)
expect(2 "--count needs a whole number from 1 to 100000000\n" --count)
foreach(bad 0 -5 1e6 many 99999999999999999999)
    expect(2 "--count needs a whole number from 1 to 100000000, not '${bad}'" --count ${bad})
endforeach()
expect(2 "--threads needs a whole number from 1 to 256, not '257'" --threads=257)
expect(2 "--picture needs a file name, not '--frames'" --picture --frames 3)
expect(1 "cannot write 'no/such/folder.bmp'" --picture no/such/folder.bmp)

# Particles die and are replaced, and the number of threads changes nothing.
set(run --count 20000 --frames 45 --picture flags.bmp)
expect(0 "45 of 45: +199[0-9][0-9] alive, +20[1-9][0-9][0-9] born" ${run} --threads 2)
expect(0 "checksum [0-9a-f]+" ${run} --threads 1)
expect(0 "${matched}" ${run} --threads=3)
