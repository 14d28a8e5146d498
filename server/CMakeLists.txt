# Each library uses only those before it.
add_subdirectory(net)
add_subdirectory(client)
if(NOT REPRISE_SERVER)
  return()
endif()
if(REPRISE_BAKE)
  add_subdirectory(bake)
endif()
foreach(library IN ITEMS host bots web cli)
  add_subdirectory(${library})
endforeach()

# All of them, under the name that games link.
add_library(reprise_server INTERFACE)
add_library(reprise::server ALIAS reprise_server)
set_target_properties(reprise_server PROPERTIES EXPORT_NAME server)
target_link_libraries(reprise_server INTERFACE reprise::cli)
