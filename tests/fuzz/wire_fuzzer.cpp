// The wire gate, in both directions. What it lets through must survive being encoded again.

#include <cstdlib>

#include "codec/bytes.hpp"
#include "wire/messages.hpp"

namespace reprise::test {
namespace {

template <class Message>
Bytes encoded(const Message& message) {
  Bytes bytes;
  std::visit(
      [&bytes]<class Body>(const Body& body) {
        if constexpr (!std::is_same_v<Body, wire::Unknown>) {
          ByteWriter(bytes).bytes(wire::Encoder().encode(body));
        }
      },
      message);
  return bytes;
}

template <class Message>
void pass_through_gate(ByteView bytes) {
  Message message;
  try {
    wire::decode(bytes, message);
  } catch (const DecodeError&) {
    return;
  }
  const Bytes first = encoded(message);
  // Strings that shared their bytes are spelled out, which may pass the limit.
  if (!first.empty() && first.size() <= wire::max_client_message_bytes) {
    wire::decode(first, message);
    if (encoded(message) != first) {
      std::abort();
    }
  }
}

}  // namespace
}  // namespace reprise::test

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace reprise;
  const ByteView given = std::as_bytes(std::span(data, size));
  test::pass_through_gate<wire::ClientMessage>(given);

  // Again with a true size prefix, at an odd address.
  const ByteView body = given.subspan(std::min(size, wire::prefix_bytes));
  Bytes repaired(1);
  ByteWriter(repaired).integer(static_cast<std::uint32_t>(body.size()));
  ByteWriter(repaired).bytes(body);
  test::pass_through_gate<wire::ClientMessage>(ByteView(repaired).subspan(1));
  test::pass_through_gate<wire::ServerMessage>(ByteView(repaired).subspan(1));
  return 0;
}
