# The C API. reprise::client_c is the shared library reprise_client with no game's code in it.
# reprise::client_api is what reprise_add_c_client makes such a library of.

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(reprise_client_api STATIC ${sources})
add_library(reprise::client_api ALIAS reprise_client_api)
reprise_configure(reprise_client_api)
target_link_libraries(reprise_client_api PRIVATE reprise::client)
target_include_directories(reprise_client_api
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/../include>)
set_target_properties(reprise_client_api PROPERTIES EXPORT_NAME client_api POSITION_INDEPENDENT_CODE ON)

reprise_add_c_client(reprise_client_c)
add_library(reprise::client_c ALIAS reprise_client_c)
set(folder ${PROJECT_BINARY_DIR}/lib)
set_target_properties(reprise_client_c PROPERTIES EXPORT_NAME client_c
  LIBRARY_OUTPUT_DIRECTORY ${folder} RUNTIME_OUTPUT_DIRECTORY ${folder} ARCHIVE_OUTPUT_DIRECTORY ${folder})
set_target_properties(reprise_client_api reprise_client_c PROPERTIES
  EXCLUDE_FROM_ALL $<NOT:$<BOOL:${REPRISE_INSTALL}>>)

if(WIN32)
  target_compile_definitions(reprise_client_api PRIVATE "REPRISE_API=__declspec(dllexport)")
  # MSVC would give the static library the import library's name.
  set_target_properties(reprise_client PROPERTIES OUTPUT_NAME reprise_client_static)
endif()

# Paths are relative to the file itself, so that an installation can be moved.
file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
string(REGEX REPLACE "/$" "" pc_to_prefix ${pc_to_prefix})
file(RELATIVE_PATH pc_include ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(reprise-client.pc.in ${PROJECT_BINARY_DIR}/reprise-client.pc @ONLY)
