if(NOT REPRISE_SERVER)
  return()
endif()

add_subdirectory(${PROJECT_SOURCE_DIR}/docs/examples/flags flags)
reprise_configure(flags_rules)
reprise_configure(flags)

add_subdirectory(${PROJECT_SOURCE_DIR}/docs/examples/skirmish skirmish)
reprise_configure(skirmish_game)
reprise_configure(skirmish)

add_subdirectory(${PROJECT_SOURCE_DIR}/docs/examples/karts karts)
reprise_configure(karts)

reprise_add_suite(examples reprise::server)
target_link_libraries(examples_tests PRIVATE flags_rules skirmish_game)
target_compile_definitions(examples_tests PRIVATE REPRISE_FLAGS="$<TARGET_FILE:flags>"
                                                  REPRISE_SKIRMISH="$<TARGET_FILE:skirmish>")
add_dependencies(examples_tests flags skirmish)
