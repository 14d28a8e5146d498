# What scripts/bench compares Reprise with. None of it links Reprise.

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_custom_target(baselines)

add_executable(socket_baseline socket_baseline.cpp)
reprise_configure(socket_baseline)
add_dependencies(baselines socket_baseline)

find_library(BOX2D_LIBRARY box2d)
find_path(BOX2D_INCLUDE_DIR box2d/b2_world.h)  # version 3 has another API
if(BOX2D_LIBRARY AND BOX2D_INCLUDE_DIR)
  add_executable(box2d_baseline box2d_baseline.cpp)
  target_include_directories(box2d_baseline SYSTEM PRIVATE ${BOX2D_INCLUDE_DIR})
  target_link_libraries(box2d_baseline PRIVATE ${BOX2D_LIBRARY})
  reprise_configure(box2d_baseline)
  add_dependencies(baselines box2d_baseline)
endif()

# conda-forge's build, which `scripts/setup jolt` installs. The options must be those that it has.
set(jolt ${PROJECT_SOURCE_DIR}/build/tools/jolt)
find_library(JOLT_LIBRARY Jolt PATHS ${jolt}/lib NO_DEFAULT_PATH)
if(JOLT_LIBRARY AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_executable(jolt_baseline jolt_baseline.cpp)
  target_include_directories(jolt_baseline SYSTEM PRIVATE ${jolt}/include)
  target_compile_definitions(jolt_baseline PRIVATE
    NDEBUG JPH_SHARED_LIBRARY JPH_CROSS_PLATFORM_DETERMINISTIC JPH_OBJECT_STREAM)
  target_compile_options(jolt_baseline PRIVATE -mavx2 -mbmi -mpopcnt -mlzcnt -mf16c -ffp-contract=off)
  target_link_libraries(jolt_baseline PRIVATE ${JOLT_LIBRARY})
  reprise_configure(jolt_baseline)
  add_dependencies(baselines jolt_baseline)
endif()
