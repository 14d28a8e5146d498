if(NOT REPRISE_SERVER)
  return()
endif()

reprise_add_suite(golden reprise::server reprise::replay)
target_link_libraries(golden_tests PRIVATE flatbuffers::flatbuffers)
target_compile_definitions(golden_tests PRIVATE
  REPRISE_FLATC="$<TARGET_FILE:flatbuffers::flatc>" REPRISE_LISTINGS="${CMAKE_CURRENT_BINARY_DIR}")

include(RepriseReplayTests)
reprise_add_replay_tests(golden TARGET reprise FOLDER replays CHECK)

# Programs written for the first release. They are never edited, so they get no warning flags.
foreach(program IN ITEMS tag radar)
  add_executable(released_${program} programs/${program}.cpp)
  target_link_libraries(released_${program} PRIVATE reprise::server)
  target_compile_options(released_${program} PRIVATE -O0)
endforeach()
reprise_add_replay_tests(golden_programs TARGET released_tag FOLDER programs)

# Plays scripts/<name>.txt with these options, under the rules that it was released with,
# and compares it with replays/<name>.rpl.
function(add_golden_script name)
  add_test(NAME golden/script/${name}
    COMMAND sh -c [["$0" run --out "$@" && "$0" diff "replays/${1##*/}" "$1"]]
      $<TARGET_FILE:reprise> ${CMAKE_CURRENT_BINARY_DIR}/${name}.rpl
      --script scripts/${name}.txt --engine-rules 1 ${ARGN}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
endfunction()

add_golden_script(arena-duel --level levels/depot.toml --set warmup=0 --set stand_ins=true)
add_golden_script(paddles-shared --game paddles --set shared=true --seed 7)
add_golden_script(arena-held --level levels/depot.toml --set warmup=0)
