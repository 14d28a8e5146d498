#include "sockets/tcp_transport.hpp"

#include <array>
#include <boost/asio/post.hpp>
#include <boost/asio/write.hpp>

#include "sockets/acceptor.hpp"
#include "transport/message_buffer.hpp"

namespace reprise {
namespace {

std::string full_goodbye() {
  return std::string(text_of(wire::Encoder().encode(wire::Goodbye{
      wire::Farewell::server_full, "the server has no descriptor left for a connection"})));
}

}  // namespace

struct TcpTransport::Shared {
  Shared(boost::asio::io_context& context, const TcpOptions& given)
      : options(given), home(context), acceptor(context, given.accept, full_goodbye()) {
    // A context opens its own descriptors for its first socket. Later there may be none to spare.
    const TcpSocket first(quiet);
  }

  TcpOptions options;
  boost::asio::io_context& home;
  /// Owns the sockets that are read once a tick. Nobody runs it, so their packets wake no thread.
  boost::asio::io_context quiet{1};
  Acceptor acceptor;
  /// Each LastWords holds a copy, which counts them.
  std::shared_ptr<const int> closing = std::make_shared<int>();
};

namespace {

using boost::system::error_code;

constexpr std::chrono::seconds closing_time{1};
constexpr long max_closing = 1024;

/// The same connection, served by another context. Closed if that cannot be done.
TcpSocket moved_to(boost::asio::io_context& context, TcpSocket& socket) {
  TcpSocket moved(context);
  error_code error;
  const auto protocol = socket.local_endpoint(error).protocol();
  if (const auto handle = socket.release(error); !error) {
    moved.assign(protocol, handle, error);
    if (error) {
      ::close(handle);
    }
    moved.non_blocking(true, error);
  }
  return moved;
}

/// Sends what is left, then waits for the client to close. Closing a socket with unread input
/// resets it, and the client might never read why it was dropped.
class LastWords : public std::enable_shared_from_this<LastWords> {
 public:
  LastWords(TcpSocket socket, Bytes unsent, std::shared_ptr<const int> count)
      : socket_(std::move(socket)),
        timer_(socket_.get_executor()),
        unsent_(std::move(unsent)),
        count_(std::move(count)) {}

  void start() {
    timer_.expires_after(closing_time);
    timer_.async_wait(
        [self = shared_from_this()](error_code error) { self->socket_.close(error); });
    boost::asio::async_write(socket_, boost::asio::buffer(unsent_),
                             [self = shared_from_this()](error_code error, std::size_t) {
                               self->socket_.shutdown(TcpSocket::shutdown_send, error);
                               self->discard_input();
                             });
  }

 private:
  void discard_input() {
    socket_.async_read_some(boost::asio::buffer(scrap_),
                            [self = shared_from_this()](error_code error, std::size_t) {
                              if (error) {
                                self->timer_.cancel();
                              } else {
                                self->discard_input();
                              }
                            });
  }

  TcpSocket socket_;
  boost::asio::steady_timer timer_;
  Bytes unsent_;
  std::array<std::byte, 2048> scrap_{};
  std::shared_ptr<const int> count_;
};

class TcpConnection final : public Connection {
 public:
  TcpConnection(TcpSocket socket, TcpTransport::Shared& shared)
      : socket_(std::move(socket)), shared_(shared), address_(peer_address(socket_)) {
    error_code error;
    socket_.set_option(TcpSocket::send_buffer_size(shared.options.kernel_send_bytes), error);
    socket_.non_blocking(true, error);
    if (error) {
      status_ = Status::closed;
    }
  }

  ~TcpConnection() override {
    if (status_ == Status::closed || shared_.closing.use_count() > max_closing) {
      return;
    }
    boost::asio::post(shared_.home, [words = std::make_shared<LastWords>(
                                         moved_to(shared_.home, socket_), std::move(unsent_),
                                         shared_.closing)] { words->start(); });
  }

  ByteView receive() override {
    for (;;) {
      if (const ByteView message = input_.next(); !message.empty()) {
        return message;
      }
      if (input_.oversized()) {
        status_ = Status::oversized;
      }
      if (status_ != Status::open || std::exchange(drained_, false)) {
        flush();
        return {};
      }
      read();
    }
  }

  void send(ByteView message, Delivery /*delivery*/) override {
    if (unsent_.size() >= shared_.options.send_queue_bytes && status_ == Status::open) {
      status_ = Status::backlogged;
    }
    if (unsent_.empty()) {
      message = message.subspan(write(message));
    }
    // Past the cap only the Goodbye comes, since the host drops a backlogged connection.
    unsent_.insert(unsent_.end(), message.begin(), message.end());
    await_room();
  }

  Status status() const override { return status_; }
  std::string address() const override { return address_; }

  void settle(const HostThread& thread, std::function<void()> on_input) override {
    if (on_input) {
      socket_ = moved_to(*thread.context, socket_);
      on_input_ = std::make_shared<std::function<void()>>(std::move(on_input));
      await_input();
      await_room();
    }
  }

 private:
  void read() {
    const std::span<std::byte> space = input_.space();
    error_code error;
    const std::size_t count =
        socket_.read_some(boost::asio::buffer(space.data(), space.size()), error);
    input_.filled(count);
    // A short read has emptied the socket, which saves the call that would say so.
    drained_ = count < space.size();
    if (error && error != boost::asio::error::would_block) {
      status_ = Status::closed;
    }
  }

  /// How many of the bytes need not be kept. A failure is left for `read` to find, after the
  /// input that came before it.
  std::size_t write(ByteView bytes) {
    error_code error;
    const std::size_t count =
        socket_.write_some(boost::asio::buffer(bytes.data(), bytes.size()), error);
    return error && error != boost::asio::error::would_block ? bytes.size() : count;
  }

  void flush() {
    if (!unsent_.empty()) {
      unsent_.erase(unsent_.begin(), unsent_.begin() + static_cast<std::ptrdiff_t>(write(unsent_)));
    }
  }

  // In step mode no tick comes to poll the socket, so it is watched. A handler may outlive the
  // connection, and `on_input_` is how it knows.

  void await_input() {
    socket_.async_wait(TcpSocket::wait_read, [this, weak = std::weak_ptr(on_input_)](error_code) {
      if (const auto on_input = weak.lock()) {
        drained_ = false;
        (*on_input)();
      }
      if (!weak.expired() && status_ == Status::open) {
        await_input();
      }
    });
  }

  void await_room() {
    if (!on_input_ || unsent_.empty() || std::exchange(awaiting_room_, true)) {
      return;
    }
    socket_.async_wait(TcpSocket::wait_write, [this, weak = std::weak_ptr(on_input_)](error_code) {
      if (!weak.expired()) {
        awaiting_room_ = false;
        flush();
        await_room();
      }
    });
  }

  TcpSocket socket_;
  TcpTransport::Shared& shared_;
  std::string address_;
  MessageBuffer input_;
  Bytes unsent_;
  std::shared_ptr<std::function<void()>> on_input_;
  Status status_ = Status::open;
  bool drained_ = false;
  bool awaiting_room_ = false;
};

}  // namespace

TcpTransport::TcpTransport(boost::asio::io_context& context, const TcpOptions& options)
    : shared_(std::make_unique<Shared>(context, options)) {}

TcpTransport::~TcpTransport() = default;

Address TcpTransport::address() const { return shared_->acceptor.address(); }

void TcpTransport::start(ConnectionHandler& handler) {
  // Not accepted straight into `quiet`: the pending accept would hold a socket that outlives it.
  shared_->acceptor.start([this, &handler](TcpSocket socket) {
    handler.accept(std::make_unique<TcpConnection>(moved_to(shared_->quiet, socket), *shared_));
  });
}

void TcpTransport::finish(Instant patience) {
  shared_->acceptor.close();
  shared_->home.restart();
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (shared_->closing.use_count() > 1 && shared_->home.run_one_until(deadline) != 0) {
  }
}

}  // namespace reprise
