file(GLOB sources CONFIGURE_DEPENDS arena/*.cpp kickoff/*.cpp paddles/*.cpp)
add_library(reprise_games STATIC ${sources})
add_library(reprise::games ALIAS reprise_games)
set_target_properties(reprise_games PROPERTIES EXPORT_NAME games POSITION_INDEPENDENT_CODE ON)
target_include_directories(reprise_games
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(reprise_games PUBLIC reprise::sim)
reprise_configure(reprise_games)
