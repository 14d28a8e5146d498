reprise_add_library(replay)
reprise_share_sources(replay)
target_include_directories(reprise_replay SYSTEM PRIVATE ${REPRISE_XXHASH_INCLUDE_DIR})
target_link_libraries(reprise_replay
  PUBLIC reprise::schema
  PRIVATE PkgConfig::zstd tomlplusplus::tomlplusplus)
