reprise_add_library(client)
reprise_share_sources(client)
target_link_libraries(reprise_client PUBLIC reprise::net)
