option(REPRISE_FUZZ "Build the libFuzzer targets, which needs clang with a sanitizer" OFF)
if(NOT REPRISE_FUZZ OR NOT REPRISE_SERVER)
  return()
endif()

# Edge counters alone, which cost the other tests of the same build little.
foreach(library sim games schema replay server)
  target_compile_options(reprise_${library} PRIVATE
    -fsanitize-coverage=inline-8bit-counters,pc-table)
endforeach()

set(seeds_of_replay ${PROJECT_SOURCE_DIR}/tests/golden/replays)
set(seeds_of_script ${PROJECT_SOURCE_DIR}/tests/golden/scripts)
set(seeds_of_level ${PROJECT_SOURCE_DIR}/tests/golden/levels)
set(seeds_of_wire ${PROJECT_SOURCE_DIR}/tests/golden/wire)
set(seeds_of_host ${seeds_of_wire})

# Each test runs for FUZZ_SECONDS, from the environment. What it learns stays in corpus/<name>.
add_custom_target(fuzzers)
file(GLOB sources CONFIGURE_DEPENDS *_fuzzer.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM fuzzer)
  string(REGEX REPLACE "_fuzzer$" "" name ${fuzzer})
  add_executable(${fuzzer} ${source})
  target_include_directories(${fuzzer} PRIVATE ${PROJECT_SOURCE_DIR}/server/src ..)
  if(name MATCHES "^(replay|keyframe|script|level)$")
    target_link_libraries(${fuzzer} PRIVATE reprise::replay reprise::games)
  else()
    target_link_libraries(${fuzzer} PRIVATE reprise::server reprise::games)
  endif()
  target_compile_options(${fuzzer} PRIVATE -fsanitize=fuzzer)
  target_link_options(${fuzzer} PRIVATE -fsanitize=fuzzer)
  reprise_configure(${fuzzer})
  add_dependencies(fuzzers ${fuzzer})

  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/corpus/${name})
  add_test(NAME fuzz/${name}
    COMMAND sh -c "exec \"$0\" -max_total_time=\"\${FUZZ_SECONDS:-4}\" \"$@\""
      $<TARGET_FILE:${fuzzer}> -timeout=60 -max_len=16384 -print_final_stats=1
      corpus/${name} ${seeds_of_${name}})
  set_tests_properties(fuzz/${name} PROPERTIES LABELS fuzz TIMEOUT 86400)
endforeach()
