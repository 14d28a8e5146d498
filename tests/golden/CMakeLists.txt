if(NOT REPRISE_SERVER)
  return()
endif()

include(RepriseReplayTests)
reprise_add_replay_tests(golden TARGET reprise FOLDER replays CHECK)

# Plays scripts/<name>.txt with these options, and compares it with replays/<name>.rpl.
function(add_golden_script name)
  add_test(NAME golden/script/${name}
    COMMAND sh -c [["$0" run --out "$@" && "$0" diff "replays/${1##*/}" "$1"]]
      $<TARGET_FILE:reprise> ${CMAKE_CURRENT_BINARY_DIR}/${name}.rpl
      --script scripts/${name}.txt ${ARGN}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
endfunction()

add_golden_script(arena-duel --level levels/depot.toml --set warmup=0 --set stand_ins=true)
add_golden_script(paddles-shared --game paddles --set shared=true --seed 7)
