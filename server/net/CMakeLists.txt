reprise_add_library(net)
reprise_share_sources(net)
target_link_libraries(reprise_net PUBLIC reprise::schema PRIVATE PkgConfig::sodium)
