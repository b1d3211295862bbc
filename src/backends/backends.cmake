# The library's sources, found by suffix. The loops are compiled for every instruction set of the
# target processor, each with its own flags, and the library picks among them at run time.
set(backends ${CMAKE_CURRENT_LIST_DIR})
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
list(FILTER sources EXCLUDE REGEX "^backends/(opencl|fpga|remote)/|_simd(_real)?[.]c$")
target_sources(godwit PRIVATE ${sources})
file(GLOB_RECURSE float_loops CONFIGURE_DEPENDS *_simd.c)
file(GLOB_RECURSE loops_in_each_precision CONFIGURE_DEPENDS *_simd_real.c)

# gcc would put off each sum until it is used, and keep its terms on the stack meanwhile. That
# costs these loops a fifth; those for nine states are better off with it.
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
  set_property(SOURCE core/kalman/kalman_usual_simd_real.c
    APPEND PROPERTY COMPILE_OPTIONS -fno-tree-ter -fno-tree-sink)
  # Its scalar loop over planes is written for the compiler to vectorise.
  set_property(SOURCE core/motion/reckon_simd_real.c
    APPEND PROPERTY COMPILE_OPTIONS -ftree-loop-vectorize)
  # gcc would pack each node's members into a vector, only to take them out again.
  set_property(SOURCE core/path/jumps.c core/path/terrain_jumps.c
    APPEND PROPERTY COMPILE_OPTIONS -fno-tree-slp-vectorize)
  # On x86, gcc leaves independent chains one after another unless asked. These gain 2 to 13%.
  set_property(SOURCE core/motion/reckon_any_simd_real.c core/imu/attitude_simd.c core/path/jumps.c
    APPEND PROPERTY COMPILE_OPTIONS -fschedule-insns -fsched-pressure)
endif()

# The scripts leave out what this processor cannot run. That is not kept in the cache, so that a
# later build for shipping, in the same folder, has every set.
if(GODWIT_SETS_THIS_TIME AND GODWIT_INSTRUCTION_SETS STREQUAL all)
  set(GODWIT_INSTRUCTION_SETS ${GODWIT_SETS_THIS_TIME})
endif()
unset(GODWIT_SETS_THIS_TIME CACHE)

set(known_sets "all|scalar|sse2|avx2|avx512|neon|wasm128")
string(REGEX REPLACE "[;, ]+" "|" wanted_sets "${GODWIT_INSTRUCTION_SETS}")
if(NOT "${wanted_sets}|" MATCHES "^((${known_sets})\\|)+$")
  message(FATAL_ERROR "GODWIT_INSTRUCTION_SETS is \"${GODWIT_INSTRUCTION_SETS}\", "
    "not a list of ${known_sets}")
endif()
string(REPLACE all ".*" wanted_sets "${wanted_sets}")

# A universal macOS build compiles every file for both processors. This replaces each file in the
# list `sources` with one that is empty in the slice that lacks the instruction set. The compiler
# lists what only one slice includes, which may be the empty one, so each depends on every header.
function(godwit_for_one_slice sources set)
  string(TOUPPER ${set} upper)
  file(GLOB_RECURSE headers *.h ${PROJECT_SOURCE_DIR}/include/*.h)
  foreach(source IN LISTS ${sources})
    get_filename_component(name ${source} NAME)
    list(APPEND guarded ${CMAKE_CURRENT_BINARY_DIR}/${set}/${name})
    file(CONFIGURE OUTPUT ${set}/${name} CONTENT [[
#include "core/simd/sets.h"
#ifdef GW_HAVE_@upper@
#include "@source@"
#endif
]] @ONLY)
    set_property(SOURCE ${CMAKE_CURRENT_BINARY_DIR}/${set}/${name}
      PROPERTY OBJECT_DEPENDS ${source} ${headers})
  endforeach()
  set(${sources} ${guarded} PARENT_SCOPE)
endfunction()

function(godwit_add_loops set)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "VECTOR_BYTES" "FLAGS")
  if(NOT set MATCHES "^(scalar|${wanted_sets})$")
    return()
  endif()
  string(TOUPPER ${set} upper)
  target_compile_definitions(godwit PRIVATE GW_BUILD_${upper})
  set(f32 ${loops_in_each_precision} ${float_loops})
  set(f64 ${loops_in_each_precision})
  if(universal AND arg_VECTOR_BYTES)
    godwit_for_one_slice(f32 ${set})
    godwit_for_one_slice(f64 ${set})
    list(TRANSFORM arg_FLAGS PREPEND "SHELL:-Xarch_x86_64 " REGEX "^-m")
  endif()
  add_library(godwit_${set}_f32 OBJECT ${f32})
  add_library(godwit_${set}_f64 OBJECT ${f64})
  target_compile_definitions(godwit_${set}_f64 PRIVATE GW_LANE_DOUBLE)
  foreach(part godwit_${set}_f32 godwit_${set}_f64)
    godwit_library_part(${part} INTERNAL)
    target_compile_definitions(${part} PRIVATE GW_BUILD_${upper} GW_SET=${set})
    if(arg_VECTOR_BYTES)
      target_compile_definitions(${part} PRIVATE GW_VECTOR_BYTES=${arg_VECTOR_BYTES})
    endif()
    target_compile_options(${part} PRIVATE ${arg_FLAGS})
    # The loops are vectorised and unrolled by hand. gcc's own attempts only add size and build time.
    if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
      target_compile_options(${part} PRIVATE $<$<CONFIG:Release>:-O2>
        "SHELL:-fno-tree-vectorize -fno-tree-loop-distribute-patterns")
    endif()
    if(cxx_lanes AND arg_VECTOR_BYTES AND NOT EMSCRIPTEN)
      godwit_compile_as_cxx(${part})
    elseif(arg_VECTOR_BYTES AND GODWIT_TARGET_X86 AND CMAKE_C_COMPILER_ID STREQUAL "GNU"
           AND godwit_top_level AND NOT CMAKE_C_COMPILER_LAUNCHER
           AND CMAKE_VERSION VERSION_GREATER_EQUAL 3.25)
      # gcc takes longer to read this than to compile most loops. A cache such as ccache would
      # refuse the files that use it. Older versions of CMake are untried.
      target_precompile_headers(${part} PRIVATE <immintrin.h>)
    endif()
    target_sources(godwit PRIVATE $<TARGET_OBJECTS:${part}>)
  endforeach()
  set_property(GLOBAL APPEND PROPERTY GODWIT_BUILT_SETS ${set})
endfunction()

# The compiler is asked, since CMAKE_SYSTEM_PROCESSOR misses -m32 and Apple's -arch. A universal
# build would answer no for each processor.
include(CheckCSourceCompiles)
function(godwit_check_target result condition)
  set(CMAKE_REQUIRED_QUIET ON)
  check_c_source_compiles("#if !(${condition})\n#error\n#endif\nint main(void) { return 0; }" ${result})
endfunction()
set(universal OFF)
if(APPLE AND CMAKE_OSX_ARCHITECTURES MATCHES "x86_64" AND CMAKE_OSX_ARCHITECTURES MATCHES "arm64")
  set(universal ON)
endif()
godwit_check_target(GODWIT_TARGET_ARM64 "defined(__aarch64__) || defined(_M_ARM64) || defined(_M_ARM64EC)")
godwit_check_target(GODWIT_TARGET_X86
  "(defined(__x86_64__) || defined(__i386__) || defined(_M_X64) || defined(_M_IX86)) && !defined(_M_ARM64EC)")
godwit_check_target(GODWIT_GNU_VECTORS "defined(__GNUC__) || defined(__clang__)")
include(${backends}/simd/cxx_lanes.cmake)

godwit_add_loops(scalar)
if(cxx_lanes AND GODWIT_TARGET_X86 AND CMAKE_C_COMPILER_ID STREQUAL "MSVC")
  godwit_add_loops(sse2 VECTOR_BYTES 16)
  godwit_add_loops(avx2 VECTOR_BYTES 32 FLAGS /arch:AVX2)
  godwit_add_loops(avx512 VECTOR_BYTES 64 FLAGS /arch:AVX512)
elseif(GODWIT_GNU_VECTORS AND (GODWIT_TARGET_X86 OR universal))
  godwit_add_loops(sse2 VECTOR_BYTES 16 FLAGS -msse2)
  # gcc would copy structs of vectors 16 bytes at a time, which stalls the loads that follow.
  set(whole_copies "")
  if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 16)
    set(whole_copies "SHELL:-mmove-max=BITS") # which now covers stores too
  elseif(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 12)
    set(whole_copies "SHELL:-mmove-max=BITS -mstore-max=BITS")
  endif()
  string(REPLACE BITS 256 copies_256 "${whole_copies}")
  string(REPLACE BITS 512 copies_512 "${whole_copies}")
  godwit_add_loops(avx2 VECTOR_BYTES 32 FLAGS -mavx2 -mfma ${copies_256})
  godwit_add_loops(avx512 VECTOR_BYTES 64 FLAGS -mavx512f -mavx512dq ${copies_512})
endif()
if((GODWIT_GNU_VECTORS OR cxx_lanes) AND (GODWIT_TARGET_ARM64 OR universal))
  godwit_add_loops(neon VECTOR_BYTES 16)
endif()
if(EMSCRIPTEN)
  godwit_add_loops(wasm128 VECTOR_BYTES 16 FLAGS -msimd128)
endif()

include(${backends}/opencl/opencl.cmake)
include(${backends}/fpga/fpga.cmake)
target_link_libraries(godwit PRIVATE ${CMAKE_DL_LIBS})
include(${backends}/remote/remote.cmake)
