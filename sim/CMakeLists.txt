find_path(REPRISE_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

reprise_add_library(sim)
target_link_libraries(reprise_sim PUBLIC Boost::headers)
target_include_directories(reprise_sim SYSTEM PRIVATE ${REPRISE_XXHASH_INCLUDE_DIR})
if(REPRISE_CHECKED)
  target_compile_definitions(reprise_sim PUBLIC REPRISE_CHECKED)
endif()

add_subdirectory(games)
