# Turns a folder of replays into CTest tests, one for each .rpl file at any depth.
#
#   reprise_add_replay_tests(<name> TARGET <executable> FOLDER <folder>
#                            [CHECK] [OPTIONS <option>...] [LABELS <label>...])
#
# <executable> is a target that calls reprise::main. The test <name>/<file> runs `verify` on one
# file, with the OPTIONS. With CHECK, <name>/check/<file> also runs `check` on it. Building the
# target <name>_bless records the folder again. A folder with no replays is an error.
function(reprise_add_replay_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "CHECK" "TARGET;FOLDER" "OPTIONS;LABELS")
  if(NOT arg_TARGET OR NOT arg_FOLDER OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "Usage: reprise_add_replay_tests(<name> TARGET <executable> "
      "FOLDER <folder> [CHECK] [OPTIONS <option>...] [LABELS <label>...])")
  endif()
  cmake_path(ABSOLUTE_PATH arg_FOLDER NORMALIZE OUTPUT_VARIABLE folder)
  file(GLOB_RECURSE replays CONFIGURE_DEPENDS RELATIVE "${folder}" "${folder}/*.rpl")
  if(NOT replays)
    message(FATAL_ERROR "reprise_add_replay_tests(${name}): there is no .rpl file in ${folder}")
  endif()

  foreach(replay IN LISTS replays)
    string(REGEX REPLACE "\\.rpl$" "" stem "${replay}")
    set(tests "${name}/${stem}")
    add_test(NAME "${name}/${stem}"
      COMMAND ${arg_TARGET} verify "${folder}/${replay}" ${arg_OPTIONS})
    if(arg_CHECK)
      list(APPEND tests "${name}/check/${stem}")
      add_test(NAME "${name}/check/${stem}" COMMAND ${arg_TARGET} check "${folder}/${replay}")
    endif()
    set_tests_properties(${tests} PROPERTIES LABELS "replays;${arg_LABELS}")
  endforeach()

  add_custom_target(${name}_bless COMMAND ${arg_TARGET} bless "${folder}" USES_TERMINAL VERBATIM)
endfunction()
