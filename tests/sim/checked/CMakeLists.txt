# Only the maths, built the other way, so that every build tests the checks.
add_executable(checked_tests checked_tests.cpp
  ${PROJECT_SOURCE_DIR}/sim/src/text/error.cpp ${PROJECT_SOURCE_DIR}/sim/src/text/utf8.cpp
  ${PROJECT_SOURCE_DIR}/sim/src/math/fixed.cpp)
target_include_directories(checked_tests PRIVATE
  ${PROJECT_SOURCE_DIR}/sim/include ${PROJECT_SOURCE_DIR}/sim/src ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(checked_tests PRIVATE REPRISE_CHECKED)
target_compile_options(checked_tests PRIVATE -O0)
target_link_libraries(checked_tests PRIVATE Boost::headers Catch2::Catch2WithMain)
reprise_configure(checked_tests)
add_test(NAME checked COMMAND checked_tests)
