# Finds what Reprise is built on. reprise-config.cmake finds those that its users must link.

include(RepriseHeaders)

# A toolchain file sets this to a libsodium for its target, if the rest is to come from the host.
if(REPRISE_CROSS_SODIUM)
  reprise_borrow_host_libraries(${REPRISE_CROSS_SODIUM})
  return()
endif()

find_package(Boost 1.81 CONFIG REQUIRED)
find_path(REPRISE_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
if(REPRISE_CLIENT)
  find_package(Threads REQUIRED)
  find_package(FlatBuffers CONFIG REQUIRED)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)
endif()
if(REPRISE_SERVER)
  find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS url)
  find_package(CLI11 CONFIG REQUIRED)
  find_package(CURL 7.80 REQUIRED)
  find_package(spdlog CONFIG REQUIRED)
  find_package(tomlplusplus CONFIG REQUIRED)
  pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
endif()
