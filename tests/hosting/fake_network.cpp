#include "fake_network.hpp"

#include <algorithm>

namespace reprise::test {
namespace {

class PipeConnection final : public Connection {
 public:
  explicit PipeConnection(std::shared_ptr<Pipe> pipe) : pipe_(std::move(pipe)) {}
  ~PipeConnection() override {
    pipe_->down.ended |= !pipe_->cut;
    pipe_->on_input = nullptr;
  }

  ByteView receive() override {
    const bool open = pipe_->read(pipe_->up, [this](ByteView bytes) { input_.append(bytes); });
    const ByteView message = input_.next();
    if (message.empty()) {
      status_ = input_.oversized() ? Status::oversized : open ? Status::open : Status::closed;
    }
    return message;
  }
  void send(ByteView message, Delivery /*delivery*/) override {
    pipe_->write(pipe_->down, message);
  }
  Status status() const override { return status_; }
  bool lossless() const override { return pipe_->lossless; }
  std::string address() const override { return pipe_->address; }
  void settle(const HostThread& /*thread*/, std::function<void()> on_input) override {
    pipe_->on_input = std::move(on_input);
  }

 private:
  std::shared_ptr<Pipe> pipe_;
  MessageBuffer input_;
  Status status_ = Status::open;
};

}  // namespace

void Pipe::write(Direction& way, ByteView bytes) const {
  if (!cut) {
    way.pieces.push_back({now + latency, Bytes(bytes.begin(), bytes.end())});
  }
}

bool Pipe::read(Direction& way, const std::function<void(ByteView)>& deliver) const {
  while (now >= stalled_until && !way.pieces.empty() && way.pieces.front().arrives <= now) {
    deliver(way.pieces.front().bytes);
    way.pieces.pop_front();
  }
  return !way.ended || !way.pieces.empty();
}

std::unique_ptr<Connection> server_end(std::shared_ptr<Pipe> pipe) {
  return std::make_unique<PipeConnection>(std::move(pipe));
}

}  // namespace reprise::test
