# The client as WebAssembly: the C API with no sockets. The target reprise_wasm exists only if the
# tools do.

reprise_find_wasm_compiler()
if(NOT REPRISE_WASM_COMPILER)
  message(WARNING "Left out: the web page, and the npm package. They need clang 19 with lld and "
    "libc++ for wasm32, which `scripts/setup wasm` installs on Debian. -DREPRISE_WEB=OFF hides this.")
  return()
endif()

set(root ${PROJECT_SOURCE_DIR})
set(here ${CMAKE_CURRENT_BINARY_DIR})
reprise_link_headers(${here}/host-headers)
set(options -isystem ${here}/host-headers -isystem ${PROJECT_BINARY_DIR}/schema/generated
  -Wall -Wextra -Wno-missing-field-initializers -Wno-unused-function)
if(REPRISE_WERROR)
  list(APPEND options -Werror)
endif()
foreach(folder IN ITEMS sim/include sim/src schema/include schema/src server/net/src
    server/client/include server/client/src server/client/c)
  list(APPEND options -I${root}/${folder})
endforeach()

# Sets `sources` to those in these folders that need no operating system or particular processor.
macro(list_sources)
  set(patterns ${ARGN})
  list(TRANSFORM patterns REPLACE "(.+)" "${root}/\\1/*.cpp")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  list(FILTER sources EXCLUDE REGEX "/(hash_avx2|native_platform|exceptions)[.]cpp$")
endmacro()

list_sources(sim/src)
reprise_write_unit(${here}/sim.cpp ${sources})
reprise_compile_wasm(${here}/sim.o ${here}/sim.cpp OPTIONS ${options})
list_sources(schema/src server/net/src/snapshot server/net/src/transport server/client/src/replica
  server/client/src/prediction server/client/src/session server/client/src/link server/client/c
  server/client/wasm)
reprise_write_unit(${here}/client.cpp ${sources})
get_target_property(generated reprise_generated REPRISE_HEADERS)
reprise_compile_wasm(${here}/client.o ${here}/client.cpp OPTIONS ${options}
  DEPENDS reprise_generated ${generated})
# Apart, since clang 19 crashes if it inlines a throw.
reprise_compile_wasm(${here}/runtime.o ${CMAKE_CURRENT_SOURCE_DIR}/exceptions.cpp OPTIONS ${options})
# Apart, so that only a game that calls parse_level takes it in.
reprise_link_headers(${here}/host-headers toml++/toml.h)
list_sources(replay/src/toml)
reprise_write_unit(${here}/levels.cpp ${sources})
reprise_compile_wasm(${here}/levels.o ${here}/levels.cpp
  OPTIONS ${options} -I${root}/replay/include -I${root}/replay/src
    -include ${CMAKE_CURRENT_SOURCE_DIR}/no_files.hpp
  DEPENDS reprise_generated ${generated})
add_custom_target(reprise_wasm_objects
  DEPENDS ${here}/client.o ${here}/sim.o ${here}/runtime.o ${here}/levels.o)

# A module exports the functions that these files mark with REPRISE_API.
set(exports "")
foreach(file IN ITEMS ../include/reprise/client.h platform.cpp playback.cpp)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} text)
  string(REGEX MATCHALL "REPRISE_API [a-z0-9_* ]+[(]" declared "${text}")
  list(TRANSFORM declared REPLACE ".* ([a-z_]+)[(]" "-Wl,--export=\\1\n")
  string(APPEND exports ${declared})
endforeach()
file(CONFIGURE OUTPUT exports.txt CONTENT "${exports}")
set_property(GLOBAL PROPERTY REPRISE_WASM_FOLDER ${here})
set_property(GLOBAL PROPERTY REPRISE_WASM_HEADERS ${root}/sim/include ${root}/replay/include)

# The npm package's has no game, and the page's has the bundled ones.
reprise_add_wasm_client(reprise_wasm)
list_sources(sim/games)
reprise_write_unit(${here}/bundled_games.cpp ${sources})
reprise_add_wasm_client(reprise_page_wasm
  GAMES reprise::games::arena reprise::games::paddles reprise::games::kickoff
  SOURCES ${here}/bundled_games.cpp INCLUDE_DIRECTORIES ${root}/sim/games/include)
