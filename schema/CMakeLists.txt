file(GLOB schemas CONFIGURE_DEPENDS *.fbs)

reprise_add_library(schema)
reprise_generate_flatbuffers(reprise_schema ${schemas})
target_link_libraries(reprise_schema
  PUBLIC reprise::sim
  PRIVATE $<BUILD_INTERFACE:flatbuffers::flatbuffers>)
