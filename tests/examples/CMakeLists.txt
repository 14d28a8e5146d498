if(NOT REPRISE_SERVER)
  return()
endif()

add_subdirectory(${PROJECT_SOURCE_DIR}/docs/examples/flags flags)
reprise_configure(flags_rules)
reprise_configure(flags)

reprise_add_suite(examples reprise::server)
target_link_libraries(examples_tests PRIVATE flags_rules)
target_compile_definitions(examples_tests PRIVATE REPRISE_FLAGS="$<TARGET_FILE:flags>")
add_dependencies(examples_tests flags)
