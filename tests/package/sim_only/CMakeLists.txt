cmake_minimum_required(VERSION 3.25)
project(walk CXX)

if(DEFINED CHECKOUT)
  set(REPRISE_SERVER OFF)
  add_subdirectory(${CHECKOUT} reprise)
else()
  find_package(reprise CONFIG REQUIRED COMPONENTS sim)
endif()

add_executable(walk walk.cpp)
target_link_libraries(walk PRIVATE reprise::sim)
