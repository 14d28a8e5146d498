if(NOT REPRISE_SERVER)
  return()
endif()

function(add_backend_test name label)
  add_test(NAME backend/${name} COMMAND ${REPRISE_PYTHON} -m unittest ${name}_tests
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(backend/${name} PROPERTIES TIMEOUT 900 LABELS ${label}
    ENVIRONMENT "PYTHONDONTWRITEBYTECODE=1;REPRISE=$<TARGET_FILE:reprise>")
endfunction()

add_backend_test(results threads)
add_backend_test(agones threads)
add_backend_test(example slow)
add_backend_test(nginx slow)
