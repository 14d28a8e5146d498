cmake_minimum_required(VERSION 3.25)
project(karts LANGUAGES CXX)

if(NOT TARGET reprise::server)
  find_package(reprise CONFIG REQUIRED)
endif()

add_executable(karts main.cpp karts.cpp)
target_link_libraries(karts PRIVATE reprise::server)

# karts_c/libreprise_client.so, for an engine.
reprise_add_c_client(karts_c GAMES karts::make_game SOURCES karts.cpp)
# karts_wasm/reprise.wasm, for the npm package. The page that `karts serve` shows runs it too.
reprise_add_wasm_client(karts_wasm GAMES karts::make_game SOURCES karts.cpp PAGE karts)

# For Python: reprise.make_vec("karts", library="libkarts_python.so").
reprise_add_python_game(karts_python TRAINING karts::make_training SOURCES karts.cpp training.cpp)
