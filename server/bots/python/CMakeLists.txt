# The Python package, as python/reprise in the build folder.

file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
add_library(reprise_python_api STATIC ${sources})
add_library(reprise::python_api ALIAS reprise_python_api)
set_target_properties(reprise_python_api PROPERTIES EXPORT_NAME python_api POSITION_INDEPENDENT_CODE ON)
target_link_libraries(reprise_python_api PUBLIC reprise::bots)
target_compile_definitions(reprise_python_api PRIVATE REPRISE_VERSION="${PROJECT_VERSION}")
reprise_configure(reprise_python_api)

include(ReprisePython)
set(package ${PROJECT_BINARY_DIR}/python/reprise)
reprise_add_python_game(reprise_python
  GAMES reprise::games::arena reprise::games::paddles reprise::games::kickoff
  LIBRARIES reprise::games)
set_target_properties(reprise_python PROPERTIES OUTPUT_NAME games LIBRARY_OUTPUT_DIRECTORY ${package}
  EXCLUDE_FROM_ALL $<NOT:$<BOOL:${REPRISE_INSTALL}>>)

file(GLOB modules CONFIGURE_DEPENDS reprise/*.py reprise/py.typed)
foreach(module IN LISTS modules)
  cmake_path(GET module FILENAME name)
  configure_file(${module} ${package}/${name} COPYONLY)
endforeach()
