#include "own_link.hpp"

#include "calls.hpp"
#include "text/utf8.hpp"

namespace reprise::c_api {
namespace {

constexpr std::size_t max_unread_bytes = 4 * wire::max_server_message_bytes;
constexpr std::size_t max_untaken_bytes = std::size_t{1} << 20;
constexpr std::chrono::duration<double> longest_step = std::chrono::hours(24);

}  // namespace

class OwnLink::Socket final : public ClientSocket {
 public:
  explicit Socket(OwnLink& link) : link_(link) {
    ++link_.number_;
    link_.open_ = true;
    link_.lost_.reset();
    link_.received_.clear();
    link_.to_send_.clear();
  }
  ~Socket() override { link_.open_ = false; }

  std::optional<std::string> read(const udp::Emit& deliver) override {
    if (!link_.received_.empty()) {
      deliver(link_.received_);
      link_.received_.clear();
    }
    return link_.lost_;
  }

  void write(ByteView bytes) override {
    if (link_.to_send_.size() > max_untaken_bytes) {
      link_.lose("the program does not take what is to be sent");
    } else {
      ByteWriter(link_.to_send_).bytes(bytes);
    }
  }

 private:
  OwnLink& link_;
};

ClientLink::Dial OwnLink::dial() {
  return [this] { return std::make_unique<Socket>(*this); };
}

void OwnLink::pass(double seconds) {
  now_ +=
      std::chrono::round<Instant>(std::min(std::chrono::duration<double>(seconds), longest_step));
}

void OwnLink::receive(ByteView bytes) {
  if (bytes.size() > max_unread_bytes - received_.size()) {
    lose("more than " + std::to_string(max_unread_bytes >> 20) + " MiB came between two polls");
  } else if (open_ && !lost_) {
    ByteWriter(received_).bytes(bytes);
  }
}

void OwnLink::lose(std::string_view reason) {
  lost_ = lost_.value_or(reason.empty() ? "the connection closed"
                                        : printable(reason, max_command_bytes));
}

reprise_link OwnLink::take(Instant deadline) {
  taken_.clear();
  std::swap(taken_, to_send_);
  const std::chrono::duration<double> left = std::max(deadline, now_) - now_;
  return {.number = number_,
          .bytes = reinterpret_cast<const std::uint8_t*>(taken_.data()),
          .byte_count = count_of(taken_),
          .done = !open_,
          .due_in = std::min(left, longest_step).count()};
}

}  // namespace reprise::c_api
