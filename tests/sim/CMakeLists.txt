find_package(Threads REQUIRED)
reprise_add_suite(sim reprise::games reprise::sim)
target_link_libraries(sim_tests PRIVATE Threads::Threads)
target_include_directories(sim_tests PRIVATE ${PROJECT_SOURCE_DIR}/sim/games)

add_subdirectory(allocation)
add_subdirectory(checked)
add_subdirectory(headers)
add_subdirectory(misuse)
