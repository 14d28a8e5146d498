# Boost, FlatBuffers and xxHash are used as headers alone, so the host's serve every target.

# Fills `folder` with links to the libraries that have these headers, or to all three.
# A cross compiler must see none of the host's others.
function(reprise_link_headers folder)
  file(MAKE_DIRECTORY ${folder})
  if(NOT ARGN)
    set(ARGN boost/version.hpp flatbuffers/flatbuffers.h xxhash.h)
  endif()
  foreach(header IN LISTS ARGN)
    string(REGEX REPLACE "/.*" "" name ${header})
    find_path(REPRISE_HOST_${name} ${header} NO_CMAKE_FIND_ROOT_PATH REQUIRED
      HINTS ${Boost_INCLUDE_DIRS} ${REPRISE_XXHASH_INCLUDE_DIR} PATHS /usr/local/include /usr/include)
    file(CREATE_LINK ${REPRISE_HOST_${name}}/${name} ${folder}/${name} SYMBOLIC)
  endforeach()
endfunction()

# Makes the targets that find_package would, for a cross build with a libsodium under `prefix`.
macro(reprise_borrow_host_libraries prefix)
  set(REPRISE_XXHASH_INCLUDE_DIR ${PROJECT_BINARY_DIR}/host-headers)
  reprise_link_headers(${REPRISE_XXHASH_INCLUDE_DIR})
  foreach(reprise_target IN ITEMS Boost::headers flatbuffers::flatbuffers)
    add_library(${reprise_target} INTERFACE IMPORTED)
    target_include_directories(${reprise_target} INTERFACE ${REPRISE_XXHASH_INCLUDE_DIR})
  endforeach()

  find_program(REPRISE_FLATC flatc NO_CMAKE_FIND_ROOT_PATH REQUIRED)
  add_executable(flatbuffers::flatc IMPORTED)
  set_target_properties(flatbuffers::flatc PROPERTIES IMPORTED_LOCATION ${REPRISE_FLATC})

  find_package(Threads REQUIRED)
  find_library(REPRISE_SODIUM NAMES sodium libsodium PATHS ${prefix}/lib
    NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH REQUIRED)
  add_library(PkgConfig::sodium INTERFACE IMPORTED)
  target_include_directories(PkgConfig::sodium INTERFACE ${prefix}/include)
  target_link_libraries(PkgConfig::sodium INTERFACE ${REPRISE_SODIUM})
endmacro()
