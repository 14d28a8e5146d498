# Builds a game's code into the clients, so that they can predict it and roll it back.
# In both functions, GAMES names functions that take nothing and give a reprise::Game.

include_guard(GLOBAL)
include(${CMAKE_CURRENT_LIST_DIR}/RepriseHeaders.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/RepriseWasm.cmake)

# Gives the C++ that declares these functions, each of which gives a reprise::<type>, and a list of
# calls to them.
function(reprise_declare_functions declarations_variable calls_variable type)
  set(declarations "")
  set(calls "")
  foreach(name IN LISTS ARGN)
    if(name MATCHES "^(.+)::([A-Za-z0-9_]+)$")
      string(APPEND declarations "namespace ${CMAKE_MATCH_1} { ::reprise::${type} ${CMAKE_MATCH_2}(); }\n")
    else()
      string(APPEND declarations "::reprise::${type} ${name}();\n")
    endif()
    string(APPEND calls "::${name}(), ")
  endforeach()
  set(${declarations_variable} "${declarations}" PARENT_SCOPE)
  set(${calls_variable} "${calls}" PARENT_SCOPE)
endfunction()

# Writes the source from which the C API learns of its games.
function(reprise_write_games file)
  reprise_declare_functions(declarations calls Game ${ARGN})
  file(CONFIGURE OUTPUT ${file} @ONLY CONTENT "#include <reprise/game.hpp>
${declarations}std::vector<reprise::Game> reprise_linked_games() { return {${calls}}; }\n")
endfunction()

# Hides all of a shared library's names but those with this prefix.
function(reprise_export_only target folder prefix)
  file(CONFIGURE OUTPUT ${folder}/exports.map CONTENT "{ global: ${prefix}*; local: *; };\n")
  target_link_options(${target} PRIVATE LINKER:--version-script=${folder}/exports.map)
  # A sanitizer's own functions come from the program that loads it.
  if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    target_link_options(${target} PRIVATE LINKER:--no-undefined)
  endif()
endfunction()

function(reprise_check_client_arguments call)
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "${call} does not take ${arg_UNPARSED_ARGUMENTS}")
  elseif("GAMES" IN_LIST arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "${call} has GAMES with no function after it")
  endif()
endfunction()

# reprise_add_c_client(<target> GAMES <function>... [SOURCES <file>...] [LIBRARIES <target>...])
# Makes the shared library reprise_client, in the folder <target> of the current build folder.
function(reprise_add_c_client target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "GAMES;SOURCES;LIBRARIES")
  reprise_check_client_arguments(reprise_add_c_client)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target})
  reprise_write_games(${folder}/games.cpp ${arg_GAMES})
  add_library(${target} SHARED ${folder}/games.cpp ${arg_SOURCES})
  target_link_libraries(${target} PRIVATE
    $<LINK_LIBRARY:WHOLE_ARCHIVE,reprise::client_api> reprise::client ${arg_LIBRARIES})
  if(arg_GAMES AND TARGET reprise::replay)
    # For parse_level. A game that does not call it takes nothing from there.
    target_link_libraries(${target} PRIVATE reprise::replay)
  endif()
  target_include_directories(${target} INTERFACE
    $<BUILD_INTERFACE:$<TARGET_PROPERTY:reprise::client_api,INTERFACE_INCLUDE_DIRECTORIES>>)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME reprise_client SOVERSION 1
    LIBRARY_OUTPUT_DIRECTORY ${folder} RUNTIME_OUTPUT_DIRECTORY ${folder}
    ARCHIVE_OUTPUT_DIRECTORY ${folder})
  if(WIN32)
    set_target_properties(${target} PROPERTIES PREFIX "" IMPORT_PREFIX "" IMPORT_SUFFIX .lib)
  else()
    reprise_export_only(${target} ${folder} reprise_)
    # A game may ship libsodium beside it.
    set_target_properties(${target} PROPERTIES INSTALL_RPATH $ORIGIN)
  endif()
endfunction()

# reprise_add_wasm_client(<target> GAMES <function>... SOURCES <file>...
#                         [INCLUDE_DIRECTORIES <folder>...] [PAGE <server's target>])
# Makes <target>/reprise.wasm in the current build folder. With PAGE, that server's page runs it.
function(reprise_add_wasm_client target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PAGE" "GAMES;SOURCES;INCLUDE_DIRECTORIES")
  reprise_check_client_arguments(reprise_add_wasm_client)
  get_property(core GLOBAL PROPERTY REPRISE_WASM_FOLDER)
  get_property(headers GLOBAL PROPERTY REPRISE_WASM_HEADERS)
  if(core)
    reprise_find_wasm_compiler()
  endif()
  if(NOT core OR NOT REPRISE_WASM_COMPILER)
    message(WARNING "Left out: ${target}. It needs clang 19 for wasm32, and a Reprise that was "
      "built with that and with REPRISE_WEB.")
    return()
  endif()

  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target})
  # They are linked to, since /usr/include must not be on the path.
  reprise_link_headers(${folder}/host-headers boost/version.hpp)
  set(options -isystem ${folder}/host-headers)
  foreach(include IN LISTS headers)
    list(LENGTH options number)
    file(MAKE_DIRECTORY ${folder}/headers-${number})
    file(CREATE_LINK ${include}/reprise ${folder}/headers-${number}/reprise SYMBOLIC)
    list(APPEND options -isystem ${folder}/headers-${number})
  endforeach()
  foreach(include IN LISTS arg_INCLUDE_DIRECTORIES)
    cmake_path(ABSOLUTE_PATH include)
    list(APPEND options -I${include})
  endforeach()
  reprise_write_games(${folder}/games.cpp ${arg_GAMES})
  set(objects "")
  foreach(source IN LISTS arg_SOURCES ITEMS ${folder}/games.cpp)
    cmake_path(ABSOLUTE_PATH source)
    list(LENGTH objects number)
    reprise_compile_wasm(${folder}/${number}.o ${source} OPTIONS ${options})
    list(APPEND objects ${folder}/${number}.o)
  endforeach()
  reprise_link_wasm(${folder}/reprise.wasm ${core} ${objects})
  add_custom_target(${target} ALL DEPENDS ${folder}/reprise.wasm)
  if(TARGET reprise_wasm_objects)
    add_dependencies(${target} reprise_wasm_objects)
  endif()

  if(arg_PAGE)
    set(embed ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed.cmake)
    add_custom_command(OUTPUT ${folder}/page_core.cpp
      COMMAND ${CMAKE_COMMAND} -DCORE=${folder}/reprise.wasm -DOUTPUT=${folder}/page_core.cpp -P ${embed}
      DEPENDS ${folder}/reprise.wasm ${embed} VERBATIM)
    add_library(${target}_page OBJECT EXCLUDE_FROM_ALL ${folder}/page_core.cpp)
    target_compile_features(${target}_page PRIVATE cxx_std_20)
    set_target_properties(${target}_page PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    add_dependencies(${target}_page ${target})
    target_sources(${arg_PAGE} PRIVATE $<TARGET_OBJECTS:${target}_page>)
  endif()
endfunction()
