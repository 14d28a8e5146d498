# The tutorial's game, built in the tree so that it is linted and the browser tests can play it.
# scripts/check-package builds it as a user would.
if(REPRISE_SERVER)
  add_executable(tag ${PROJECT_SOURCE_DIR}/docs/tutorial/tag.cpp)
  target_link_libraries(tag PRIVATE reprise::server)
  set_target_properties(tag PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  reprise_configure(tag)

  # The plug-in is here only to be linted.
  add_library(plugin_sources OBJECT EXCLUDE_FROM_ALL plugin/walker.cpp plugin/loader.cpp)
  target_link_libraries(plugin_sources PRIVATE reprise::client)
  reprise_configure(plugin_sources)
endif()

add_executable(walk sim_only/walk.cpp)
target_link_libraries(walk PRIVATE reprise::sim)
reprise_configure(walk)
add_test(NAME sim_only COMMAND walk)
