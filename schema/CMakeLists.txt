file(GLOB schemas CONFIGURE_DEPENDS *.fbs)

reprise_add_library(schema)
reprise_generate_flatbuffers(reprise_schema ${schemas})
reprise_share_sources(schema)
# The simulation's own headers are shared from here, so that a game on reprise::sim sees none.
target_include_directories(reprise_schema PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/sim/src>)
target_link_libraries(reprise_schema
  PUBLIC reprise::sim
  PRIVATE $<BUILD_INTERFACE:flatbuffers::flatbuffers>)
