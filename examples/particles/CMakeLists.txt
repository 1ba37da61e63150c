tessera_add_example(particles)
add_test(NAME example.particles.flags
    COMMAND ${CMAKE_COMMAND} -Dprogram=$<TARGET_FILE:example_particles>
        -P ${CMAKE_CURRENT_SOURCE_DIR}/check_flags.cmake)
