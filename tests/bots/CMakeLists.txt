if(NOT REPRISE_SERVER)
  return()
endif()

# A user's own program: another game, and brains of its own.
add_executable(auction auction/auction.cpp)
target_link_libraries(auction PRIVATE reprise::server)
reprise_configure(auction)

reprise_add_suite(bots reprise::server reprise::games)
add_dependencies(bots_tests auction)
target_compile_definitions(bots_tests PRIVATE AUCTION_BINARY="$<TARGET_FILE:auction>")
