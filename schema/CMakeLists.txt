file(GLOB schemas CONFIGURE_DEPENDS *.fbs)

reprise_add_library(schema)
reprise_generate_flatbuffers(reprise_schema ${schemas})
# The libraries above share the headers in src/, and the simulation's, which are not installed.
target_include_directories(reprise_schema PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/src> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/sim/src>)
target_link_libraries(reprise_schema
  PUBLIC reprise::sim
  PRIVATE $<BUILD_INTERFACE:flatbuffers::flatbuffers>)
