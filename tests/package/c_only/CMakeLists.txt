# A project in C, which needs neither a C++ compiler nor Boost.
cmake_minimum_required(VERSION 3.25)
project(c_only LANGUAGES C)

find_package(Threads REQUIRED)
find_package(reprise CONFIG REQUIRED COMPONENTS client_c)
add_executable(threads threads.c)
target_link_libraries(threads PRIVATE reprise::client_c Threads::Threads)
