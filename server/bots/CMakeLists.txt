reprise_add_library(bots)
reprise_share_sources(bots)
target_link_libraries(reprise_bots PUBLIC reprise::client reprise::host PRIVATE Threads::Threads)

add_subdirectory(python)
