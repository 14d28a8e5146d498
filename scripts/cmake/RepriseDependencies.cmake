# Finds what Reprise is built on. reprise-config.cmake finds those that its users must link.

find_package(Boost 1.81 CONFIG REQUIRED)

if(REPRISE_SERVER)
  find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS url)
  find_package(Threads REQUIRED)
  find_package(FlatBuffers CONFIG REQUIRED)
  find_package(CLI11 CONFIG REQUIRED)
  find_package(spdlog CONFIG REQUIRED)
  find_package(tomlplusplus CONFIG REQUIRED)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
  pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)
endif()
