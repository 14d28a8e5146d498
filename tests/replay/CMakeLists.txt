if(NOT REPRISE_SERVER)
  return()
endif()

# Small games in many variants, as a library and as a game's own binary.
add_library(purse_game STATIC purse/purse.cpp orchard/orchard.cpp)
target_link_libraries(purse_game PUBLIC reprise::sim)
reprise_configure(purse_game)

add_executable(purse purse/main.cpp)
target_link_libraries(purse PRIVATE purse_game reprise::server)
reprise_configure(purse)

# Games with bugs for `explore` to find.
add_library(trap_games STATIC traps/traps.cpp)
target_link_libraries(trap_games PUBLIC reprise::sim)
reprise_configure(trap_games)

add_executable(traps traps/main.cpp)
target_link_libraries(traps PRIVATE trap_games reprise::server)
reprise_configure(traps)

reprise_add_suite(replay reprise::server reprise::games)
target_link_libraries(replay_tests PRIVATE purse_game trap_games)
target_compile_definitions(replay_tests PRIVATE PURSE_BINARY="$<TARGET_FILE:purse>"
                                                TRAPS_BINARY="$<TARGET_FILE:traps>")
add_dependencies(replay_tests purse traps)

if(TARGET reprise_bake)
  target_compile_definitions(replay_tests PRIVATE REPRISE_BAKE)
endif()
