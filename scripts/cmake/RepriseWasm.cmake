# Builds WebAssembly with clang, beside a native build with any compiler.

# Sets REPRISE_WASM_COMPILER if clang can link C++ for wasm32. Otherwise it leaves it unset, so that
# a later run looks again.
function(reprise_find_wasm_compiler)
  if(REPRISE_WASM_COMPILER)
    return()
  endif()
  find_program(clang NAMES clang++-19 clang++ NO_CACHE)
  if(clang)
    set(probe ${CMAKE_CURRENT_BINARY_DIR}/wasm-probe)
    file(WRITE ${probe}.cpp "#include <span>\nint main() { delete new int; }\n")
    execute_process(
      COMMAND ${clang} --target=wasm32-wasi -stdlib=libc++ -std=c++20 ${probe}.cpp -o ${probe}.wasm
      RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
    if(NOT failed)
      set(REPRISE_WASM_COMPILER ${clang} CACHE FILEPATH "A clang++ that can build for wasm32-wasi")
    endif()
  endif()
endfunction()

# Compiles sources, as one unit, into <name>.o in the current build folder.
function(reprise_compile_wasm name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;OPTIONS;DEPENDS")
  set(unit ${CMAKE_CURRENT_BINARY_DIR}/${name})
  list(TRANSFORM arg_SOURCES REPLACE "(.+)" "#include \"\\1\"\n")
  list(JOIN arg_SOURCES "" text)
  file(CONFIGURE OUTPUT ${unit}.cpp CONTENT "${text}" @ONLY)
  add_custom_command(OUTPUT ${unit}.o
    COMMAND ${CMAKE_CXX_COMPILER_LAUNCHER} ${REPRISE_WASM_COMPILER} --target=wasm32-wasi
      -stdlib=libc++ -std=c++20 -Os -DNDEBUG -fwasm-exceptions -mbulk-memory -mnontrapping-fptoint
      ${arg_OPTIONS} -MD -MF ${unit}.d -c ${unit}.cpp -o ${unit}.o
    DEPENDS ${unit}.cpp ${arg_DEPENDS} DEPFILE ${unit}.d
    COMMENT "Compiling ${name} for WebAssembly" VERBATIM)
endfunction()

# Links a module that exports the functions which the files in API mark with REPRISE_API.
function(reprise_link_wasm module)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "OBJECTS;API")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${arg_API})
  foreach(file IN LISTS arg_API)
    file(READ ${file} text)
    string(REGEX MATCHALL "REPRISE_API [a-z0-9_* ]+[(]" declared "${text}")
    list(TRANSFORM declared REPLACE ".* ([a-z_]+)[(]" "-Wl,--export=\\1")
    list(APPEND exports ${declared})
  endforeach()
  add_custom_command(OUTPUT ${module}
    COMMAND ${REPRISE_WASM_COMPILER} --target=wasm32-wasi -stdlib=libc++ -mexec-model=reactor
      ${arg_OBJECTS} ${exports} -o ${module}
      # With the stack first, to overflow it is a trap and cannot spoil the data.
      -Wl,--gc-sections,--strip-all,--stack-first,-z,stack-size=1048576
      -Wl,--max-memory=2147483648
    DEPENDS ${arg_OBJECTS} COMMENT "Linking ${module}" VERBATIM)
endfunction()
