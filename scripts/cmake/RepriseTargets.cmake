# What all of this project's own targets have in common.

# Sets the language level and the warnings, and puts each folder's sources in one unity group.
function(reprise_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES
    CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF UNITY_BUILD_MODE GROUP)
  if(MSVC)
    # The declaring macros need the standard preprocessor. 5030 is about other compilers' attributes.
    target_compile_options(${target} PUBLIC /permissive- /Zc:preprocessor PRIVATE /utf-8 /bigobj /wd5030)
  else()
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
      $<$<BOOL:${REPRISE_WERROR}>:-Werror>
      # g++ 12 raises these inside the standard library and Boost, on correct code.
      $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -Wno-maybe-uninitialized -Wno-stringop-overread>
      # In a unity build it takes each source for a header.
      $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>
      # Otherwise g++ inlines no exported function, in case another library replaces it.
      $<$<NOT:$<PLATFORM_ID:Windows>>:-fno-semantic-interposition>
      $<$<PLATFORM_ID:Windows>:-Wa,-mbig-obj>)
  endif()
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    if(REPRISE_WHOLE_UNITS)
      set(group whole)
    endif()
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# Makes reprise::<name> from the current folder's src/ and include/, and any further sources.
# It is position-independent, so that it can go into a plug-in.
function(reprise_add_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
  add_library(reprise_${name} STATIC ${sources} ${ARGN})
  add_library(reprise::${name} ALIAS reprise_${name})
  set_target_properties(reprise_${name} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
  target_include_directories(reprise_${name}
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    PRIVATE src)
  reprise_configure(reprise_${name})
endfunction()

# Lets the libraries above include the headers in the current folder's src/, which are not installed.
function(reprise_share_sources name)
  target_include_directories(reprise_${name} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/src>)
endfunction()

# Generates <name>_generated.h for each schema, for `target` alone.
function(reprise_generate_flatbuffers target)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/generated)
  foreach(schema IN LISTS ARGN)
    cmake_path(GET schema STEM name)
    add_custom_command(OUTPUT ${folder}/${name}_generated.h
      COMMAND flatbuffers::flatc --cpp --scoped-enums -o ${folder} ${schema}
      DEPENDS ${ARGN} VERBATIM)
    list(APPEND headers ${folder}/${name}_generated.h)
  endforeach()
  add_custom_target(reprise_generated DEPENDS ${headers})
  set_target_properties(reprise_generated PROPERTIES REPRISE_HEADERS "${headers}")
  add_dependencies(${target} reprise_generated)
  target_include_directories(${target} SYSTEM PRIVATE ${folder})
endfunction()
