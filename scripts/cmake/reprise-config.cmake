# find_package(reprise) gives reprise::sim, reprise::games, reprise::client and reprise::server.
# find_package(reprise COMPONENTS sim) gives the first two, and needs only Boost's headers.
# find_package(reprise COMPONENTS client) gives the first three, and needs libsodium too.
# find_package(reprise COMPONENTS client_c) gives reprise::client_c alone, and needs nothing.

if(EXISTS ${CMAKE_CURRENT_LIST_DIR}/reprise-client_c.cmake)
  include(${CMAKE_CURRENT_LIST_DIR}/reprise-client_c.cmake)
  set(reprise_client_c_FOUND TRUE)
  if(reprise_FIND_COMPONENTS STREQUAL "client_c")
    return()
  endif()
endif()

include(CMakeFindDependencyMacro)

find_dependency(Boost 1.81 CONFIG)
include(${CMAKE_CURRENT_LIST_DIR}/reprise-sim.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/RepriseEmbed.cmake)
set(reprise_sim_FOUND TRUE)
set(reprise_games_FOUND TRUE)

set(reprise_wanted ${reprise_FIND_COMPONENTS})
if(NOT reprise_wanted OR "server" IN_LIST reprise_wanted)
  set(reprise_wanted client server)
endif()

if("client" IN_LIST reprise_wanted AND EXISTS ${CMAKE_CURRENT_LIST_DIR}/reprise-client.cmake)
  find_dependency(PkgConfig)
  pkg_check_modules(sodium REQUIRED QUIET IMPORTED_TARGET libsodium)
  include(${CMAKE_CURRENT_LIST_DIR}/reprise-client.cmake)
  include(${CMAKE_CURRENT_LIST_DIR}/RepriseClients.cmake)
  if(EXISTS ${CMAKE_CURRENT_LIST_DIR}/wasm)
    get_target_property(reprise_headers reprise::sim INTERFACE_INCLUDE_DIRECTORIES)
    set_property(GLOBAL PROPERTY REPRISE_WASM_FOLDER ${CMAKE_CURRENT_LIST_DIR}/wasm)
    set_property(GLOBAL PROPERTY REPRISE_WASM_HEADERS ${reprise_headers})
  endif()
  set(reprise_client_FOUND TRUE)
endif()

if("server" IN_LIST reprise_wanted AND EXISTS ${CMAKE_CURRENT_LIST_DIR}/reprise-server.cmake)
  find_dependency(Boost 1.81 CONFIG COMPONENTS url)
  find_dependency(CURL)
  find_dependency(Threads)
  find_dependency(spdlog CONFIG)
  find_dependency(tomlplusplus CONFIG)
  pkg_check_modules(zstd REQUIRED QUIET IMPORTED_TARGET libzstd)
  include(${CMAKE_CURRENT_LIST_DIR}/reprise-server.cmake)
  include(${CMAKE_CURRENT_LIST_DIR}/ReprisePython.cmake)
  include(${CMAKE_CURRENT_LIST_DIR}/RepriseReplayTests.cmake)
  set(reprise_server_FOUND TRUE)
endif()

foreach(reprise_component IN LISTS reprise_FIND_COMPONENTS)
  if(reprise_FIND_REQUIRED_${reprise_component} AND NOT reprise_${reprise_component}_FOUND)
    set(reprise_FOUND FALSE)
    set(reprise_NOT_FOUND_MESSAGE "This installation has no component '${reprise_component}'. "
      "The components are sim, games and, unless built with REPRISE_SERVER=OFF, client, client_c "
      "and server.")
  endif()
endforeach()
