# Builds a file, such as a level or a map, into a game.

include_guard(GLOBAL)

# reprise_embed(<variable> <function> <file>)
# Sets the variable to a source that defines `std::string_view <function>()`, which gives the file's
# bytes. It is written now, and not in the build, so that any number of targets can compile it.
function(reprise_embed variable function file)
  cmake_path(ABSOLUTE_PATH file)
  if(NOT EXISTS "${file}" OR ARGN)
    message(FATAL_ERROR "reprise_embed takes a variable, a function and a file that exists: ${ARGV}")
  endif()
  string(MAKE_C_IDENTIFIER ${function} name)
  file(MD5 "${file}" content)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/reprise_embed/${name}-${content}.cpp)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  if(NOT EXISTS "${source}")
    file(GLOB older ${CMAKE_CURRENT_BINARY_DIR}/reprise_embed/${name}-*.cpp)
    file(REMOVE ${older} "${source}")
    execute_process(COMMAND ${CMAKE_COMMAND} -DFUNCTION=${function} "-DFILE=${file}" "-DOUTPUT=${source}"
      -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed.cmake COMMAND_ERROR_IS_FATAL ANY)
  endif()
  set(${variable} ${source} PARENT_SCOPE)
endfunction()
