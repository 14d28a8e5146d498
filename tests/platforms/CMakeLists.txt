# scripts/check-platforms builds the same sources for other platforms, without CMake.
add_executable(platform_hashes hashes.cpp blast.cpp
  ${PROJECT_SOURCE_DIR}/replay/src/checks/random_command.cpp
  ${PROJECT_SOURCE_DIR}/replay/src/checks/random_input.cpp)
target_include_directories(platform_hashes PRIVATE
  ${PROJECT_SOURCE_DIR}/replay/src ${PROJECT_SOURCE_DIR}/sim/src)
target_link_libraries(platform_hashes PRIVATE reprise::games)
reprise_configure(platform_hashes)

add_test(NAME platform_hashes COMMAND sh -c "\"$0\" | diff \"$1\" -"
  $<TARGET_FILE:platform_hashes> ${CMAKE_CURRENT_SOURCE_DIR}/expected.txt)
