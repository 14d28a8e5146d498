find_package(Catch2 CONFIG REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC Catch2::Catch2WithMain reprise::sim)
target_compile_definitions(test_support PUBLIC
  REPRISE_BINARY="$<TARGET_FILE:reprise>" REPRISE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
reprise_configure(test_support)

# Makes the Catch2 program <name>_tests from the current folder's *.cpp, and a test that runs it.
# A suite may include the private headers of the libraries that it links.
function(reprise_add_suite name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE test_support ${ARGN})
  foreach(library IN LISTS ARGN)
    target_include_directories(${name}_tests PRIVATE $<TARGET_PROPERTY:${library},SOURCE_DIR>/src)
  endforeach()
  reprise_configure(${name}_tests)
  add_test(NAME ${name} COMMAND ${name}_tests)
  set_tests_properties(${name} PROPERTIES TIMEOUT 900)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
