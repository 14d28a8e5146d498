# The client as WebAssembly: the C API with no sockets. The target reprise_wasm exists only if the
# tools do.

include(RepriseWasm)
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
reprise_compile_wasm(sim SOURCES ${sources} OPTIONS ${options})
list_sources(schema/src/codec schema/src/wire schema/src/viewer server/net/src/snapshot
  server/net/src/transport server/client/src/replica server/client/src/session
  server/client/src/link server/client/c server/client/wasm)
get_target_property(generated reprise_generated REPRISE_HEADERS)
reprise_compile_wasm(client SOURCES ${sources} OPTIONS ${options}
  DEPENDS reprise_generated ${generated})

# Apart, since clang 19 crashes if it inlines a throw.
reprise_compile_wasm(runtime SOURCES ${CMAKE_CURRENT_SOURCE_DIR}/exceptions.cpp OPTIONS ${options})

reprise_link_wasm(${here}/reprise.wasm OBJECTS ${here}/client.o ${here}/sim.o ${here}/runtime.o
  API ${root}/server/client/include/reprise/client.h ${CMAKE_CURRENT_SOURCE_DIR}/platform.cpp
    ${CMAKE_CURRENT_SOURCE_DIR}/playback.cpp)
add_custom_target(reprise_wasm DEPENDS ${here}/reprise.wasm)
