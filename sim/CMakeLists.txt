reprise_add_library(sim)
target_link_libraries(reprise_sim PUBLIC Boost::headers)
target_include_directories(reprise_sim SYSTEM PRIVATE ${REPRISE_XXHASH_INCLUDE_DIR})
# As one unit, so that the maths and the geometry inline into the tick with no link-time step.
get_target_property(sources reprise_sim SOURCES)
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP sim)
# Rigid bodies are a second unit, which compiles beside the first.
list(FILTER sources INCLUDE REGEX "/src/(bodies/|physics/|world/physics)")
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP physics)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND NOT MSVC)
  set_source_files_properties(src/state/hash_avx2.cpp PROPERTIES
    COMPILE_OPTIONS -mavx2 SKIP_UNITY_BUILD_INCLUSION ON)
  target_compile_definitions(reprise_sim PRIVATE REPRISE_HASH_AVX2)
endif()
if(REPRISE_CHECKED)
  target_compile_definitions(reprise_sim PUBLIC REPRISE_CHECKED)
endif()

add_subdirectory(games)
