# What `reprise bake` needs. Only the `reprise` binary links it, and it is not installed.

find_package(assimp CONFIG QUIET)
find_path(REPRISE_RECAST_INCLUDE_DIR Recast.h PATH_SUFFIXES recastnavigation)
find_library(REPRISE_RECAST_LIBRARY Recast)
if(NOT assimp_FOUND OR NOT REPRISE_RECAST_INCLUDE_DIR OR NOT REPRISE_RECAST_LIBRARY)
  message(WARNING "Left out: `reprise bake`. It needs Assimp and Recast, which `scripts/setup` "
    "installs on Debian. -DREPRISE_BAKE=OFF hides this.")
  return()
endif()

reprise_add_library(bake)
reprise_share_sources(bake)
target_include_directories(reprise_bake SYSTEM PRIVATE ${REPRISE_RECAST_INCLUDE_DIR}
  $<TARGET_PROPERTY:assimp::assimp,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(reprise_bake PRIVATE
  REPRISE_ASSIMP_NAME="$<TARGET_SONAME_FILE_NAME:assimp::assimp>")
target_link_libraries(reprise_bake
  PUBLIC reprise::replay
  PRIVATE Boost::url ${CMAKE_DL_LIBS} ${REPRISE_RECAST_LIBRARY})
