reprise_add_library(client)
reprise_share_sources(client)
target_link_libraries(reprise_client PUBLIC reprise::net PRIVATE $<BUILD_INTERFACE:Threads::Threads>)
if(WIN32)
  # With completion ports, Asio would start a thread of its own to watch a UDP socket.
  target_compile_definitions(reprise_client PRIVATE BOOST_ASIO_DISABLE_IOCP _WIN32_WINNT=0x0A00)
  target_link_libraries(reprise_client PRIVATE ws2_32)
endif()

include(RepriseClients)
add_subdirectory(c)
if(REPRISE_SERVER AND REPRISE_WEB)
  add_subdirectory(wasm)
endif()
