cmake_minimum_required(VERSION 3.25)
project(chat CXX)

find_package(reprise CONFIG REQUIRED)

add_executable(chat chat.cpp)
target_link_libraries(chat PRIVATE reprise::client)
