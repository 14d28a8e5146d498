find_package(Catch2 CONFIG REQUIRED)

add_library(test_support INTERFACE)
target_include_directories(test_support INTERFACE .)
target_link_libraries(test_support INTERFACE Catch2::Catch2WithMain reprise::sim)
target_compile_definitions(test_support INTERFACE REPRISE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# Temporary folders and the running of programs, for the suites that link the server.
if(REPRISE_SERVER)
  file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
  add_library(test_programs STATIC ${support_sources})
  target_include_directories(test_programs PUBLIC ${PROJECT_SOURCE_DIR}/server/cli/src)
  target_link_libraries(test_programs PUBLIC test_support reprise::server)
  target_compile_definitions(test_programs PUBLIC REPRISE_BINARY="$<TARGET_FILE:reprise>")
  reprise_configure(test_programs)
endif()

find_program(REPRISE_PYTHON python3 HINTS $ENV{CONDA_PREFIX}/bin /usr/bin)
add_custom_target(threaded_tests)

# Makes the Catch2 program <name>_tests from the current folder's *.cpp, and tests that run it.
# Cases tagged [slow] run only in a release build, and those tagged [threads] under TSan too.
# A suite may include the private headers of the libraries that it links.
function(reprise_add_suite name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE test_support ${ARGN})
  foreach(library IN LISTS ARGN)
    target_include_directories(${name}_tests PRIVATE $<TARGET_PROPERTY:${library},SOURCE_DIR>/src)
  endforeach()
  if(reprise::server IN_LIST ARGN)
    target_link_libraries(${name}_tests PRIVATE test_programs)
    add_dependencies(${name}_tests reprise)
  endif()
  reprise_configure(${name}_tests)
  # Optimising a test's own code takes far longer than it saves.
  target_compile_options(${name}_tests PRIVATE -O0)

  add_test(NAME ${name} COMMAND ${name}_tests "~[slow]~[threads]~[.]")
  set_tests_properties(${name} PROPERTIES TIMEOUT 900)
  foreach(source IN LISTS sources)
    file(READ ${source} text)
    string(APPEND all_text "${text}")
  endforeach()
  foreach(tag IN ITEMS slow threads)
    if(all_text MATCHES "\\[${tag}\\]")
      add_test(NAME ${name}_${tag} COMMAND ${name}_tests "[${tag}]~[.]")
      set_tests_properties(${name}_${tag} PROPERTIES TIMEOUT 900 LABELS ${tag})
    endif()
  endforeach()
  if(TEST ${name}_threads)
    add_dependencies(threaded_tests ${name}_tests)
  endif()
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
# These use the games of other suites.
list(REMOVE_ITEM suites ${CMAKE_CURRENT_SOURCE_DIR}/python/CMakeLists.txt)
list(APPEND suites ${CMAKE_CURRENT_SOURCE_DIR}/python/CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
