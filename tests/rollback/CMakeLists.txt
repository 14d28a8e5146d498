if(NOT REPRISE_SERVER)
  return()
endif()

set(karts ${PROJECT_SOURCE_DIR}/docs/examples/karts)
set(borrowed ../hosting/rig.cpp ../hosting/fake_network.cpp ../hosting/tally_game.cpp
  ${karts}/karts.cpp)
reprise_add_suite(rollback reprise::server reprise::games)
target_sources(rollback_tests PRIVATE ${borrowed})
set_source_files_properties(${borrowed} PROPERTIES UNITY_GROUP borrowed)
target_include_directories(rollback_tests PRIVATE ${karts})
target_compile_definitions(rollback_tests PRIVATE REPRISE_FLAGS="$<TARGET_FILE:flags>")
add_dependencies(rollback_tests flags)
