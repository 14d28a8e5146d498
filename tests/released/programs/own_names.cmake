# Puts own_names.hpp at the top of every unit of a project, whose files so stay unchanged.
include_directories(${CMAKE_BINARY_DIR})
add_compile_options(-include ${CMAKE_CURRENT_LIST_DIR}/own_names.hpp)
