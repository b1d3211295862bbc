add_library(godwit)
add_library(godwit::godwit ALIAS godwit)

godwit_library_part(godwit)
target_include_directories(godwit PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)

if(BUILD_SHARED_LIBS)
  target_compile_definitions(godwit INTERFACE GW_SHARED)
  set_target_properties(godwit PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${godwit_abi_version})
  godwit_keep_float_mode(godwit)
endif()

if(godwit_threads)
  target_compile_definitions(godwit PRIVATE GW_HAVE_OPENMP)
  target_link_libraries(godwit PRIVATE ${godwit_thread_library})
endif()

if(NOT MSVC)
  target_link_libraries(godwit PRIVATE m)
endif()

include(${CMAKE_CURRENT_SOURCE_DIR}/backends/backends.cmake)

# These set things up or steer other code. Every program that finds paths links them, so they are
# built for size.
if(NOT MSVC)
  file(GLOB device_hosts backends/opencl/*.c backends/fpga/*.c)
  set_property(SOURCE ${device_hosts} backends/context.c
    core/path/dead_end.c core/path/journey.c core/path/legs.c core/path/link_net.c core/path/outlook.c
    core/path/best_effort.c core/path/targets.c core/path/workspace.c
    APPEND PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-Os>)
  # -O3 would make it half as large again, and no faster.
  set_property(SOURCE core/path/run_counts.c APPEND PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
endif()
