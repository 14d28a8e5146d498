if(NOT REPRISE_SERVER)
  return()
endif()

add_executable(fragile fragile/fragile.cpp)
target_link_libraries(fragile PRIVATE reprise::server)
reprise_configure(fragile)

reprise_add_suite(hosting reprise::server reprise::replay reprise::games)
target_compile_definitions(hosting_tests PRIVATE FRAGILE_BINARY="$<TARGET_FILE:fragile>")
add_dependencies(hosting_tests fragile)

# The fault simulation alone and optimised, for the many seeds of scripts/sweep.
if(CMAKE_BUILD_TYPE STREQUAL Release)
  add_executable(fault_sweep EXCLUDE_FROM_ALL
    fault_simulation.cpp fault_simulation_tests.cpp fake_network.cpp message_checks.cpp rig.cpp
    tally_game.cpp)
  target_link_libraries(fault_sweep PRIVATE test_programs reprise::games)
  reprise_configure(fault_sweep)
endif()
