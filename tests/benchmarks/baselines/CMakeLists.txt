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
