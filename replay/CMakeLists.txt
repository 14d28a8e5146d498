reprise_add_library(replay)
target_link_libraries(reprise_replay
  PUBLIC reprise::schema
  PRIVATE PkgConfig::zstd tomlplusplus::tomlplusplus Threads::Threads)
