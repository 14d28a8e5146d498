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

# Writes a source that holds the others, so that they are compiled as one unit.
function(reprise_write_unit unit)
  list(TRANSFORM ARGN REPLACE "(.+)" "#include \"\\1\"\n" OUTPUT_VARIABLE lines)
  list(JOIN lines "" text)
  file(CONFIGURE OUTPUT ${unit} CONTENT "${text}" @ONLY)
endfunction()

function(reprise_compile_wasm object source)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "OPTIONS;DEPENDS")
  cmake_path(GET source FILENAME name)
  add_custom_command(OUTPUT ${object}
    COMMAND ${CMAKE_CXX_COMPILER_LAUNCHER} ${REPRISE_WASM_COMPILER} --target=wasm32-wasi
      -stdlib=libc++ -std=c++20 -Os -DNDEBUG -fwasm-exceptions -mbulk-memory -mnontrapping-fptoint
      ${arg_OPTIONS} -MD -MF ${object}.d -c ${source} -o ${object}
    DEPENDS ${source} ${arg_DEPENDS} DEPFILE ${object}.d
    COMMENT "Compiling ${name} for WebAssembly" VERBATIM)
endfunction()

# Links objects with those of the client, which lie in the folder `core` beside its list of exports.
function(reprise_link_wasm module core)
  set(objects ${core}/client.o ${core}/sim.o ${core}/runtime.o ${ARGN})
  add_custom_command(OUTPUT ${module}
    COMMAND ${REPRISE_WASM_COMPILER} --target=wasm32-wasi -stdlib=libc++ -mexec-model=reactor
      ${objects} -Wl,--start-lib ${core}/levels.o -Wl,--end-lib @${core}/exports.txt -o ${module}
      # With the stack first, to overflow it is a trap and cannot spoil the data.
      -Wl,--gc-sections,--strip-all,--stack-first,-z,stack-size=1048576
      -Wl,--max-memory=2147483648,--compress-relocations
    DEPENDS ${objects} ${core}/levels.o ${core}/exports.txt COMMENT "Linking ${module}" VERBATIM)
endfunction()
