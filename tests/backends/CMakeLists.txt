find_package(Threads REQUIRED)

godwit_add_test_program(conformance
  SOURCES
    main.c runner.c services.c host.c own_server.c path_batch.c flock.c fleet.c bank.c trial.c
    upkeep.c
    trial_path.c trial_field.c paths.c path_cases.c edits.c options.c sight.c slices.c histories.c boids.c
    boid_rules.c boid_cases.c boid_cap.c boid_extremes.c boid_behaviour.c fixed_point.c neighbours.c
    reckon.c kalman.c kalman_cases.c determinism.c kalman_parts.c kalman_uses.c kalman_tracks.c attitude.c
    reckon_convoy.c reckon_cases.c reckon_bits.c tour.c resident.c map_copies.c card.c scenario.c
    kalman_failures.c avoid.c boid_turns.c boid_solids.c
    queries.c field_updates.c links.c kinds.c
  LIBRARIES godwit_common godwit_simcard Threads::Threads)

# One run for each configuration. One that this machine lacks is skipped, and prints why.
function(godwit_add_conformance name)
  godwit_add_test_run(conformance_${name} conformance ${ARGN})
  # Spinning threads would starve the tests that run beside this one.
  set_tests_properties(conformance_${name} PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
endfunction()

# Under emulation there is time for one run of the suite, on threads where there are any.
if(CMAKE_CROSSCOMPILING)
  godwit_add_conformance(auto auto --thin=10 --threads=2)
  return()
endif()

# Every CPU backend searches with the same code, so one of them takes most of the random rounds.
# That code has no vector loops, so these groups run only on one thread and under two job systems.
set(no_searches
  --except=paths,options,kinds,links,sight,queries,edits,histories,upkeep,slices,updates)
godwit_add_conformance(scalar scalar --rounds=6)
foreach(instructions sse2 avx2 avx512 neon)
  godwit_add_conformance(simd_${instructions} simd:${instructions} ${no_searches})
endforeach()
godwit_add_conformance(simd_jobs simd --threads=3 --jobs=threads)
set_tests_properties(conformance_simd_jobs PROPERTIES LABELS slow)
godwit_add_conformance(simd_jobs_reversed simd --threads=5 --jobs=reverse)
godwit_add_conformance(openmp_2 openmp --threads=2 ${no_searches})
godwit_add_conformance(openmp_3 openmp --threads=3 ${no_searches})
godwit_add_conformance(auto auto ${no_searches})

# Nothing newer than SSE2 may run before the processor has been asked.
find_program(GODWIT_QEMU qemu-x86_64)
mark_as_advanced(GODWIT_QEMU)
if(GODWIT_QEMU AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_test(NAME conformance_without_avx
    COMMAND ${GODWIT_QEMU} -cpu Nehalem $<TARGET_FILE:test_conformance> auto --small)
  set_tests_properties(conformance_without_avx PROPERTIES LABELS slow)
endif()

# The smoke test is skipped where there is no driver. The runs labelled opencl fail instead.
godwit_add_conformance(opencl_smoke opencl --only=smoke)
godwit_add_conformance(opencl opencl --required --thin=10)
set_property(TEST conformance_opencl_smoke conformance_opencl
  APPEND PROPERTY ENVIRONMENT POCL_CACHE_DIR=${PROJECT_BINARY_DIR}/pocl-cache)
add_test(NAME conformance_oclgrind COMMAND ${CMAKE_COMMAND}
  -DPROGRAM=$<TARGET_FILE:test_conformance> -DKERNELS=${PROJECT_SOURCE_DIR}/src/backends/opencl
  -DWORK=${CMAKE_CURRENT_BINARY_DIR}/oclgrind -P ${CMAKE_CURRENT_SOURCE_DIR}/oclgrind.cmake)
set_tests_properties(conformance_opencl conformance_oclgrind PROPERTIES LABELS opencl)
# PoCL's compiler leaks.
set_property(TEST conformance_opencl_smoke APPEND PROPERTY ENVIRONMENT LSAN_OPTIONS=detect_leaks=0)

# Through XRT, on the simulated card unless GODWIT_XCLBIN names a board's. Without XRT they are
# skipped, but fail if the environment has GODWIT_REQUIRE_XRT=1.
godwit_add_conformance(fpga_smoke fpga --only=smoke)
godwit_add_conformance(fpga fpga --rounds=3)
set_tests_properties(conformance_fpga PROPERTIES LABELS fpga)

# Each run starts a server of its own. The tour checks that all but paths and fields are declined.
if(TARGET godwit_pathd)
  target_link_libraries(test_conformance PRIVATE godwit::remote godwit_test_daemon)
  set_source_files_properties(own_server.c PROPERTIES COMPILE_DEFINITIONS GODWIT_HAVE_PATHD)
  foreach(group tour paths options edits histories later scenario)
    godwit_add_conformance(remote_${group} remote --required --only=${group})
  endforeach()
endif()

godwit_add_test(kalman_stability SOURCES kalman_stability.c)
godwit_add_test_run(kalman_million_steps kalman_stability --long)
set_tests_properties(kalman_million_steps PROPERTIES LABELS slow)

# These run on the CPU, whatever the backend.
godwit_add_test(tracking SOURCES tracking.c)
godwit_add_test(geodetic SOURCES geodetic.c)

# The attitude filter's accuracy. The runs above show that every backend shares it.
godwit_add_test(attitude_motion SOURCES attitude_motion.c imu.c)
godwit_add_test(attitude_compass SOURCES attitude_compass.c imu.c)
godwit_add_test(attitude_recordings SOURCES attitude_recordings.c imu.c)
godwit_add_test(tilt SOURCES tilt.c)

godwit_add_test(crowds SOURCES crowd_main.c crowds.c crowd_state.c LIBRARIES godwit_common)
godwit_add_test_run(crowd_scenes crowds scenes)
set_tests_properties(crowd_scenes PROPERTIES LABELS slow)
