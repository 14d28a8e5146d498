if(NOT REPRISE_SERVER)
  return()
endif()

# The shared library against a host on a fake clock. scripts/check-clients plays it over sockets.
reprise_add_c_client(c_api_client GAMES reprise::games::arena LIBRARIES reprise::games)
reprise_add_suite(c_api reprise::server reprise::games c_api_client)
set(borrowed ../hosting/rig.cpp ../hosting/fake_network.cpp ../hosting/tally_game.cpp
  ../sim/allocation/counting_new.cpp)
target_sources(c_api_tests PRIVATE ${borrowed})
set_source_files_properties(${borrowed} PROPERTIES UNITY_GROUP borrowed)
