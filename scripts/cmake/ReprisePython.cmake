# Makes a game a library that the Python package loads with `library=PATH`.

include_guard(GLOBAL)
include(${CMAKE_CURRENT_LIST_DIR}/RepriseClients.cmake)

# reprise_add_python_game(<target> [GAMES <function>...] [TRAINING <function>...]
#                         [SOURCES <file>...] [LIBRARIES <target>...])
# Makes lib<target>.so. The functions take nothing, and give a reprise::Game or a reprise::Training.
function(reprise_add_python_game target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "GAMES;TRAINING;SOURCES;LIBRARIES")
  reprise_check_client_arguments(reprise_add_python_game)
  if(NOT arg_GAMES AND NOT arg_TRAINING)
    message(FATAL_ERROR "reprise_add_python_game needs GAMES or TRAINING")
  endif()
  reprise_declare_functions(games game_calls Game ${arg_GAMES})
  reprise_declare_functions(trainings training_calls Training ${arg_TRAINING})
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}.dir)
  file(CONFIGURE OUTPUT ${folder}/games.cpp @ONLY CONTENT "#include <reprise/training.hpp>
${games}${trainings}std::vector<reprise::Training> reprise_python_games() {
  std::vector<reprise::Training> all{${training_calls}};
  for (const reprise::Game& game : std::vector<reprise::Game>{${game_calls}}) {
    all.push_back({game});
  }
  return all;
}\n")
  add_library(${target} MODULE ${folder}/games.cpp ${arg_SOURCES})
  target_link_libraries(${target} PRIVATE
    $<LINK_LIBRARY:WHOLE_ARCHIVE,reprise::python_api> ${arg_LIBRARIES} reprise::bots)
  # Each library has an engine of its own, which must not meet another's in one process.
  reprise_export_only(${target} ${folder} reprise_python_)
  target_link_options(${target} PRIVATE LINKER:--gc-sections LINKER:--as-needed)
  # A static library of rules has to be fit to go into this one.
  foreach(library IN LISTS arg_LIBRARIES)
    if(TARGET ${library} AND NOT library MATCHES "::")
      set_target_properties(${library} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    endif()
  endforeach()
endfunction()
