if(REPRISE_SERVER)
  reprise_add_suite(hosting reprise::server reprise::replay reprise::games)
endif()
