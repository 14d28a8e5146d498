reprise_add_library(host)
reprise_share_sources(host)
target_link_libraries(reprise_host
  PUBLIC reprise::net reprise::replay
  PRIVATE Boost::url CURL::libcurl PkgConfig::sodium Threads::Threads)
