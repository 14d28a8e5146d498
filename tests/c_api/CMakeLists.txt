if(NOT REPRISE_SERVER)
  return()
endif()

# The shared library against a host on a fake clock. scripts/check-clients plays it over sockets.
reprise_add_suite(c_api reprise::server reprise::games reprise::client_c)
set(borrowed ../hosting/rig.cpp ../hosting/fake_network.cpp ../hosting/tally_game.cpp
  ../sim/allocation/counting_new.cpp)
target_sources(c_api_tests PRIVATE ${borrowed})
set_source_files_properties(${borrowed} PROPERTIES UNITY_GROUP borrowed)
