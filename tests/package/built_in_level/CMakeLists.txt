# Both clients, for a game whose rules call parse_level.
cmake_minimum_required(VERSION 3.25)
project(built_in_level LANGUAGES CXX)
find_package(reprise CONFIG REQUIRED)

reprise_embed(level yard::level yard.toml)
add_executable(yard main.cpp yard.cpp ${level})
target_link_libraries(yard PRIVATE reprise::server)

reprise_add_c_client(yard_c GAMES yard::make_game SOURCES yard.cpp ${level})
reprise_add_wasm_client(yard_wasm GAMES yard::make_game SOURCES yard.cpp ${level})
