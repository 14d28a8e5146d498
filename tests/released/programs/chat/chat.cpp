// Says one line, plays on for a second, and prints what it heard as JSON.
//
//   chat HOST:PORT TOKEN tcp|udp

#include <iomanip>
#include <iostream>
#include <reprise/client.hpp>

int main(int /*argc*/, char** argv) {
  using namespace reprise;
  const bool udp = std::string_view(argv[3]) == "udp";
  Client client = Client::connect({.address = argv[1], .token = argv[2], .udp = udp});
  client.say("hello");

  const char* separator = "";
  std::cout << '[';
  for (const auto end = client.stats().snapshots + 20;
       client.active() && client.stats().snapshots < end;) {
    client.wait(std::chrono::milliseconds(10));
    client.poll();
    for (const Client::ChatLine& line : client.chat()) {
      std::cout << separator << R"({"text":)" << std::quoted(line.text) << R"(,"refusal":)"
                << std::quoted(line.refusal) << '}';
      separator = ",";
    }
  }
  std::cout << "]\n";
  return client.status() == ClientStatus::playing && client.stats().reconnects == 0 ? 0 : 1;
}
