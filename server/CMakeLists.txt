# Each library uses only those before it.
foreach(library IN ITEMS net client host bots web cli)
  add_subdirectory(${library})
endforeach()

# All of them, under the name that games link.
add_library(reprise_server INTERFACE)
add_library(reprise::server ALIAS reprise_server)
set_target_properties(reprise_server PROPERTIES EXPORT_NAME server)
target_link_libraries(reprise_server INTERFACE reprise::cli)
