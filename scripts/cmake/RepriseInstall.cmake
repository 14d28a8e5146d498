# `cmake --install`, the CMake package, and the .deb and .tar.gz of CPack.

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/reprise)

# Installs libraries with their public headers, as one set that `find_package` can load alone.
function(reprise_install_libraries set)
  foreach(name IN LISTS ARGN)
    install(TARGETS reprise_${name} EXPORT reprise-${set} INCLUDES DESTINATION include)
    get_target_property(folder reprise_${name} SOURCE_DIR)
    if(EXISTS ${folder}/include)
      install(DIRECTORY ${folder}/include/ TYPE INCLUDE)
    endif()
  endforeach()
  install(EXPORT reprise-${set} NAMESPACE reprise:: DESTINATION ${package_folder})
endfunction()

reprise_install_libraries(sim sim games)
if(REPRISE_CLIENT)
  reprise_install_libraries(client schema net client client_api)
  # A set of its own, since it needs nothing else to be found.
  reprise_install_libraries(client_c client_c)
  install(FILES ${PROJECT_BINARY_DIR}/reprise-client.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()
if(TARGET reprise_wasm)
  get_property(core GLOBAL PROPERTY REPRISE_WASM_FOLDER)
  install(FILES ${core}/client.o ${core}/sim.o ${core}/runtime.o ${core}/levels.o ${core}/exports.txt
    DESTINATION ${package_folder}/wasm)
endif()
if(REPRISE_SERVER)
  # So that what builds the binary builds all that is installed.
  add_dependencies(reprise reprise_client_c reprise_python)
  reprise_install_libraries(server replay host bots python_api web cli server)
  install(TARGETS reprise)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/python DESTINATION ${CMAKE_INSTALL_LIBDIR}/reprise
    PATTERN __pycache__ EXCLUDE)
  # Laid out as in the source, where the bots look for the schemas.
  set(data_folder ${CMAKE_INSTALL_DATADIR}/reprise)
  file(GLOB schemas CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/schema/*.fbs)
  install(FILES ${schemas} DESTINATION ${data_folder}/schema)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/sim/games/arena/maps DESTINATION ${data_folder})
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/scripts/bots DESTINATION ${data_folder}/scripts
    USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE)
endif()

write_basic_package_version_file(reprise-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES
  ${CMAKE_CURRENT_LIST_DIR}/reprise-config.cmake
  ${CMAKE_CURRENT_LIST_DIR}/embed.cmake
  ${CMAKE_CURRENT_LIST_DIR}/RepriseClients.cmake
  ${CMAKE_CURRENT_LIST_DIR}/RepriseEmbed.cmake
  ${CMAKE_CURRENT_LIST_DIR}/RepriseHeaders.cmake
  ${CMAKE_CURRENT_LIST_DIR}/ReprisePython.cmake
  ${CMAKE_CURRENT_LIST_DIR}/RepriseReplayTests.cmake
  ${CMAKE_CURRENT_LIST_DIR}/RepriseWasm.cmake
  ${PROJECT_BINARY_DIR}/reprise-config-version.cmake
  DESTINATION ${package_folder})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC)
install(FILES ${PROJECT_SOURCE_DIR}/README.md TYPE DOC)
include(RepriseNotices)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The Reprise maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What baking a mesh, and building a game against the libraries, need. The binary runs without them.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libboost-dev (>= 1.81) | libboost1.81-dev, \
libboost-url-dev (>= 1.81) | libboost-url1.81-dev, libspdlog-dev, \
libtomlplusplus-dev, libzstd-dev, libsodium-dev, libassimp-dev, libcurl4-openssl-dev | libcurl-dev, pkg-config")
# What the example bots need.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "python3, python3-flatbuffers, flatbuffers-compiler")
include(CPack)
