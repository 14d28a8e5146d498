if(NOT REPRISE_SERVER)
  return()
endif()

# The example sees only the public headers, as a user's client does.
add_executable(radar ${PROJECT_SOURCE_DIR}/docs/examples/radar.cpp)
target_link_libraries(radar PRIVATE reprise::client)
reprise_configure(radar)

reprise_add_suite(network reprise::server reprise::games)
target_compile_definitions(network_tests PRIVATE REPRISE_RADAR="$<TARGET_FILE:radar>")
add_dependencies(network_tests radar)
