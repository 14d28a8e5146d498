reprise_add_library(server)
target_link_libraries(reprise_server
  PUBLIC reprise::replay
  PRIVATE $<BUILD_INTERFACE:CLI11::CLI11> spdlog::spdlog tomlplusplus::tomlplusplus PkgConfig::sodium Threads::Threads)
target_compile_definitions(reprise_server PRIVATE REPRISE_VERSION="${PROJECT_VERSION}")
include(web/page.cmake)

add_executable(reprise main.cpp)
target_link_libraries(reprise PRIVATE reprise::server reprise::games)
set_target_properties(reprise PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  EXCLUDE_FROM_ALL $<NOT:$<BOOL:${REPRISE_INSTALL}>>)
reprise_configure(reprise)
