// A WebSocket lives on the HTTP thread, and its Connection on the thread of a match. They meet
// under one mutex.

#include "http/websocket.hpp"

#include <boost/asio/post.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <deque>
#include <mutex>

#include "http/router.hpp"
#include "transport/message_buffer.hpp"
#include "wire/messages.hpp"

namespace reprise {
namespace {

namespace websocket = boost::beast::websocket;

/// What a connection that ends with this message closes with, for proxies and browsers to show.
websocket::close_code close_code_after(ByteView last) {
  using enum wire::Farewell;
  wire::ServerMessage message;
  if (!last.empty()) {
    wire::decode(last, message);
  }
  const auto* goodbye = std::get_if<wire::Goodbye>(&message);
  switch (goodbye != nullptr ? goodbye->code : shutting_down) {
    case match_over:
    case left:
    case replaced:
      return websocket::close_code::normal;
    case shutting_down:
    case timed_out:
      return websocket::close_code::going_away;
    case bad_message:
    case wrong_protocol:
      return websocket::close_code::protocol_error;
    case game_error:
      return websocket::close_code::internal_error;
    case server_full:
      return websocket::close_code::try_again_later;
    default:
      return websocket::close_code::policy_error;
  }
}

class WebSocket : public std::enable_shared_from_this<WebSocket> {
 public:
  WebSocket(TcpSocket socket, std::size_t send_queue_bytes, std::shared_ptr<const int> tally)
      : stream_(std::move(socket)),
        timer_(stream_.get_executor()),
        send_queue_bytes_(send_queue_bytes),
        tally_(std::move(tally)) {}

  void open(const BeastRequest& request, std::string client, ConnectionHandler& handler);

  // These four are for the thread of the match.

  /// Moves what has come into `input`, and says how things stand after it.
  Connection::Status take_input(MessageBuffer& input) {
    const std::scoped_lock lock(mutex_);
    if (inbox_.size() >= max_inbox_bytes) {
      later(&WebSocket::read);
    }
    input.append(inbox_);
    inbox_.clear();
    return ended_ ? Connection::Status::closed : Connection::Status::open;
  }

  /// False if the queue was at its cap already.
  bool send(ByteView message) {
    const std::scoped_lock lock(mutex_);
    if (outbox_.empty()) {
      later(&WebSocket::write);
    }
    outbox_.emplace_back(message.begin(), message.end());
    return std::exchange(outbox_bytes_, outbox_bytes_ + message.size()) < send_queue_bytes_;
  }

  void watch(std::function<void()> on_change) {
    const std::scoped_lock lock(mutex_);
    on_change_ = std::move(on_change);
  }

  void close(bool was_oversized) {
    watch({});
    oversized_ = was_oversized;
    later(&WebSocket::begin_closing);
  }

 private:
  using ErrorCode = boost::system::error_code;

  /// Reading rests at this, until the match has taken it.
  static constexpr std::size_t max_inbox_bytes = 64 << 10;

  void later(void (WebSocket::*work)()) {
    boost::asio::post(timer_.get_executor(),
                      [self = shared_from_this(), work] { (*self.*work)(); });
  }

  void read() {
    stream_.async_read_some(boost::asio::buffer(piece_),
                            [self = shared_from_this()](ErrorCode error, std::size_t count) {
                              self->take_piece(error, count);
                            });
  }

  void take_piece(ErrorCode error, std::size_t count) {
    if (closing_) {
      return;
    }
    std::unique_lock lock(mutex_);
    const bool is_news = inbox_.empty() || error;
    ByteWriter(inbox_).bytes(ByteView(piece_).first(count));
    ended_ = error.failed();
    const bool wants_more = !ended_ && inbox_.size() < max_inbox_bytes;
    if (on_change_ && is_news) {
      on_change_();
    }
    lock.unlock();
    if (wants_more) {
      read();
    }
  }

  void write() {
    std::unique_lock lock(mutex_);
    const auto message = boost::asio::buffer(outbox_.front());
    lock.unlock();
    // After a failure the rest fails too, and so the queue empties all the same.
    stream_.async_write(message,
                        [self = shared_from_this()](ErrorCode, std::size_t) { self->written(); });
  }

  void written() {
    std::unique_lock lock(mutex_);
    outbox_bytes_ -= outbox_.front().size();
    last_sent_ = std::move(outbox_.front());
    outbox_.pop_front();
    const bool more = !outbox_.empty();
    lock.unlock();
    if (more) {
      write();
    } else if (closing_) {
      send_close();
    }
  }

  void begin_closing() {
    closing_ = true;
    close_within(std::chrono::seconds(1));
    if (outbox_.empty()) {  // The connection has gone, so no other thread is left to lock out.
      send_close();
    }
  }

  void send_close() {
    stream_.async_close(oversized_ ? websocket::close_code::too_big : close_code_after(last_sent_),
                        [self = shared_from_this()](ErrorCode) { self->timer_.cancel(); });
  }

  void close_within(std::chrono::seconds limit) {
    timer_.expires_after(limit);
    timer_.async_wait([self = shared_from_this()](ErrorCode cancelled) {
      if (!cancelled) {
        self->stream_.next_layer().close(cancelled);
      }
    });
  }

  websocket::stream<TcpSocket, false> stream_;
  boost::asio::steady_timer timer_;
  std::size_t send_queue_bytes_;
  std::shared_ptr<const int> tally_;
  std::array<std::byte, 2048> piece_{};
  Bytes last_sent_;
  bool closing_ = false;
  bool oversized_ = false;

  std::mutex mutex_;
  Bytes inbox_;
  std::deque<Bytes> outbox_;
  std::size_t outbox_bytes_ = 0;
  bool ended_ = false;
  std::function<void()> on_change_;
};

class WebSocketConnection final : public Connection {
 public:
  WebSocketConnection(std::shared_ptr<WebSocket> socket, std::string peer)
      : socket_(std::move(socket)), address_(std::move(peer)) {}
  ~WebSocketConnection() override { socket_->close(status_ == Status::oversized); }

  ByteView receive() override {
    ByteView message = input_.next();
    if (message.empty() && status_ == Status::open) {
      const Status after = socket_->take_input(input_);
      message = input_.next();
      if (message.empty()) {
        status_ = input_.oversized() ? Status::oversized : after;
      }
    }
    return message;
  }

  void send(ByteView message, Delivery /*delivery*/) override {
    if (!socket_->send(message) && status_ == Status::open) {
      status_ = Status::backlogged;
    }
  }

  Status status() const override { return status_; }
  std::string address() const override { return address_; }

  void settle(const HostThread& thread, std::function<void()> on_input) override {
    if (!on_input) {
      return;
    }
    on_input_ = std::make_shared<std::function<void()>>(std::move(on_input));
    socket_->watch([context = thread.context, weak = std::weak_ptr(on_input_)] {
      boost::asio::post(*context, [weak] {
        if (const auto call = weak.lock()) {
          (*call)();
        }
      });
    });
  }

 private:
  std::shared_ptr<WebSocket> socket_;
  std::string address_;
  MessageBuffer input_;
  std::shared_ptr<std::function<void()>> on_input_;
  Status status_ = Status::open;
};

void WebSocket::open(const BeastRequest& request, std::string client, ConnectionHandler& handler) {
  ErrorCode gone;
  stream_.next_layer().set_option(TcpSocket::send_buffer_size(64 << 10), gone);
  stream_.set_option(websocket::stream_base::decorator([](websocket::response_type& response) {
    using boost::beast::http::field;
    response.set(field::date, http_date());
    response.erase(field::server);
    if (response.result() == boost::beast::http::status::upgrade_required) {
      response.set(field::upgrade, "websocket");
      response.set(field::connection, "Upgrade, close");
    }
  }));
  stream_.binary(true);
  stream_.auto_fragment(false);
  stream_.read_message_max(0);  // Frames are read in pieces, and the size prefix is what counts.
  close_within(std::chrono::seconds(5));
  stream_.async_accept(
      request, [self = shared_from_this(), &handler, address = std::move(client)](ErrorCode error) {
        self->timer_.cancel();
        if (!error) {
          self->read();
          handler.accept(std::make_unique<WebSocketConnection>(self, address));
        }
      });
}

}  // namespace

void open_websocket(TcpSocket socket, const BeastRequest& request, std::string client,
                    ConnectionHandler& handler, std::size_t send_queue_bytes,
                    std::shared_ptr<const int> tally) {
  std::make_shared<WebSocket>(std::move(socket), send_queue_bytes, std::move(tally))
      ->open(request, std::move(client), handler);
}

}  // namespace reprise
