#include "link/framing.hpp"

#include "transport/message_buffer.hpp"

namespace reprise {
namespace {

class StreamFraming final : public Framing {
 public:
  bool take(ByteView packet, Instant /*now*/) override {
    if (!oversized()) {
      stream_.append(packet);
    }
    return true;
  }
  ByteView next_message() override { return stream_.next(); }

  void write(ClientSession& session, Instant /*now*/, const udp::Emit& emit) override {
    if (!session.outbox().empty()) {
      emit(session.outbox());
      session.outbox().clear();
    }
  }

  bool oversized() const override { return stream_.oversized(); }

 private:
  MessageBuffer stream_{wire::max_server_message_bytes};
};

}  // namespace

std::unique_ptr<Framing> ClientSocket::framing(std::uint64_t /*attempt*/, Instant /*now*/) const {
  return std::make_unique<StreamFraming>();
}

}  // namespace reprise
