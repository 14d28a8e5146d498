if(NOT REPRISE_SERVER)
  return()
endif()

# A small game in many variants, as a library and as a game's own binary.
add_library(purse_game STATIC purse/purse.cpp)
target_link_libraries(purse_game PUBLIC reprise::sim)
reprise_configure(purse_game)

add_executable(purse purse/main.cpp)
target_link_libraries(purse PRIVATE purse_game reprise::server)
reprise_configure(purse)

reprise_add_suite(replay reprise::server reprise::games)
target_link_libraries(replay_tests PRIVATE purse_game)
target_compile_definitions(replay_tests PRIVATE PURSE_BINARY="$<TARGET_FILE:purse>")
add_dependencies(replay_tests purse)
