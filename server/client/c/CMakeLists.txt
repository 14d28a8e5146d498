# The C API, as the shared library reprise_client. Its target is reprise::client_c.

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(reprise_client_c SHARED ${sources})
add_library(reprise::client_c ALIAS reprise_client_c)
reprise_configure(reprise_client_c)
target_link_libraries(reprise_client_c PRIVATE reprise::client)
target_include_directories(reprise_client_c
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/../include>)
# A program in C needs no C++ compiler.
set_target_properties(reprise_client_c PROPERTIES
  INTERFACE_COMPILE_FEATURES "" INTERFACE_COMPILE_OPTIONS ""
  EXPORT_NAME client_c OUTPUT_NAME reprise_client SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  EXCLUDE_FROM_ALL $<NOT:$<BOOL:${REPRISE_INSTALL}>>)

if(WIN32)
  target_compile_definitions(reprise_client_c PRIVATE "REPRISE_API=__declspec(dllexport)")
  set_target_properties(reprise_client_c PROPERTIES PREFIX "" IMPORT_PREFIX "" IMPORT_SUFFIX .lib
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  # MSVC would give the static library the import library's name.
  set_target_properties(reprise_client PROPERTIES OUTPUT_NAME reprise_client_static)
else()
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  target_link_options(reprise_client_c PRIVATE LINKER:--version-script=${exports})
  # A game may ship libsodium beside it.
  set_target_properties(reprise_client_c PROPERTIES LINK_DEPENDS ${exports} INSTALL_RPATH $ORIGIN)
endif()

# Paths are relative to the file itself, so that an installation can be moved.
file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
string(REGEX REPLACE "/$" "" pc_to_prefix ${pc_to_prefix})
file(RELATIVE_PATH pc_include ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(reprise-client.pc.in ${PROJECT_BINARY_DIR}/reprise-client.pc @ONLY)
