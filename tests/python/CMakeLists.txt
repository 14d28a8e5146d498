# A library with sanitizers cannot be loaded by a Python without them.
if(NOT REPRISE_SERVER OR CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  return()
endif()

reprise_add_python_game(test_games GAMES flags::game reprise::test::shallow_game
  LIBRARIES flags_rules trap_games)
add_library(other_release MODULE other_release.cpp)
reprise_configure(other_release)

set(environment
  PYTHONPATH=${PROJECT_BINARY_DIR}/python PYTHONDONTWRITEBYTECODE=1
  REPRISE=$<TARGET_FILE:reprise> TRAPS=$<TARGET_FILE:traps> KARTS=$<TARGET_FILE:karts>
  TEST_GAMES=$<TARGET_FILE:test_games> KARTS_LIBRARY=$<TARGET_FILE:karts_python>
  OTHER_RELEASE=$<TARGET_FILE:other_release> REPRISE_BUILD=${PROJECT_BINARY_DIR})

function(add_python_test name python)
  add_test(NAME ${name} COMMAND ${python} -m unittest ${ARGN} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 1800 LABELS python)
endfunction()

# The first has NumPy and no more. `scripts/setup training` makes the second.
add_python_test(python ${REPRISE_PYTHON} batch_tests playing_tests replay_tests wheel_tests)
set(with_libraries ${PROJECT_SOURCE_DIR}/build/tools/training/bin/python)
add_python_test(python_libraries ${with_libraries} library_tests)
if(NOT EXISTS ${with_libraries})
  set_tests_properties(python_libraries PROPERTIES DISABLED ON)
endif()
