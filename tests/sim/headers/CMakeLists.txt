# Each public header compiles alone, and with none of the private ones in reach.
set(folders sim sim/games schema replay server/client server/bots server/cli)
list(TRANSFORM folders REPLACE ".+" "${PROJECT_SOURCE_DIR}/\\0/include")
list(TRANSFORM folders APPEND /*.hpp OUTPUT_VARIABLE patterns)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${patterns})
list(TRANSFORM folders PREPEND -I)
add_test(NAME headers_compile_alone COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only -w
  "-I$<JOIN:$<TARGET_PROPERTY:reprise::sim,INTERFACE_INCLUDE_DIRECTORIES>,;-I>" ${folders}
  -x c++ ${headers} COMMAND_EXPAND_LISTS)
set_tests_properties(headers_compile_alone PROPERTIES LABELS slow)
