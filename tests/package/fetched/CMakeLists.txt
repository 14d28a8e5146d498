cmake_minimum_required(VERSION 3.25)
project(tag CXX)

include(FetchContent)
FetchContent_Declare(reprise GIT_REPOSITORY ${REPOSITORY} GIT_TAG ${COMMIT})
FetchContent_MakeAvailable(reprise)

add_executable(tag ${reprise_SOURCE_DIR}/docs/tutorial/tag.cpp)
target_link_libraries(tag PRIVATE reprise::server)
