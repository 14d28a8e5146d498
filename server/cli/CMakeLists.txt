reprise_add_library(cli)
target_link_libraries(reprise_cli
  PUBLIC reprise::bots reprise::web
  PRIVATE $<BUILD_INTERFACE:CLI11::CLI11> spdlog::spdlog tomlplusplus::tomlplusplus Threads::Threads)
target_compile_definitions(reprise_cli PRIVATE REPRISE_VERSION="${PROJECT_VERSION}")

add_executable(reprise main.cpp)
target_link_libraries(reprise PRIVATE reprise::cli reprise::games)
target_include_directories(reprise PRIVATE src)
if(TARGET reprise_bake)
  target_sources(reprise PRIVATE bake_command.cpp)
  target_link_libraries(reprise PRIVATE reprise::bake)
  target_compile_definitions(reprise PRIVATE REPRISE_BAKE)
endif()
set_target_properties(reprise PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  EXCLUDE_FROM_ALL $<NOT:$<BOOL:${REPRISE_INSTALL}>>)
reprise_configure(reprise)
