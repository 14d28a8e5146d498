if(NOT REPRISE_BENCHMARKS OR NOT REPRISE_SERVER)
  return()
endif()

find_package(benchmark CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *_benchmarks.cpp)
add_executable(benchmarks ${sources})
target_link_libraries(benchmarks PRIVATE benchmark::benchmark_main reprise::games test_programs)
set_target_properties(benchmarks PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(benchmarks reprise)
reprise_configure(benchmarks)

add_executable(frame_cost frame_cost.cpp)
target_link_libraries(frame_cost PRIVATE reprise::client_c)
set_target_properties(frame_cost PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
reprise_configure(frame_cost)
add_dependencies(benchmarks frame_cost)

add_executable(bare_ticks bare_ticks.cpp)
target_link_libraries(bare_ticks PRIVATE reprise::replay reprise::games)
set_target_properties(bare_ticks PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
reprise_configure(bare_ticks)
add_dependencies(benchmarks bare_ticks)

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/baselines/CMakeLists.txt)
  add_subdirectory(baselines)
endif()
