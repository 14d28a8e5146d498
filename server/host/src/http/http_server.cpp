#include "http/http_server.hpp"

#include <boost/asio/post.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/buffers_generator.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/file_body.hpp>
#include <boost/beast/http/message_generator.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/websocket/rfc6455.hpp>
#include <thread>

#include "access/connection_counts.hpp"
#include "access/ip_address.hpp"
#include "http/router.hpp"
#include "http/websocket.hpp"
#include "reprise/error.hpp"
#include "text/words.hpp"

namespace reprise {

/// What all of a server's connections share.
struct HttpSite {
  HttpOptions options;
  Router router;
  std::map<std::string, ConnectionHandler*> websockets;
  ConnectionCounts exchanges;
  /// Each open WebSocket holds a copy, which counts them.
  std::shared_ptr<const int> websockets_tally = std::make_shared<int>();
};

namespace {

namespace http = boost::beast::http;

constexpr std::uint32_t max_header_bytes = 16 << 10;
constexpr std::uint64_t max_body_bytes = 64 << 10;
constexpr std::size_t max_from_one_address = 32;
constexpr std::chrono::seconds request_time{10};
constexpr std::chrono::seconds response_time{300};

/// One HTTP connection, which takes its requests in turn.
class Exchange : public std::enable_shared_from_this<Exchange> {
 public:
  Exchange(TcpSocket socket, HttpSite& site)
      : socket_(std::move(socket)),
        timer_(socket_.get_executor()),
        site_(site),
        peer_(peer_address(socket_)),
        ticket_(site.exchanges, peer_) {}

  void start() {
    if (is_within_limits(1)) {
      read();
    } else if (is_within_limits(2)) {
      respond(HttpResponse::error(503, "too many HTTP connections, in all or from this address"));
    }
  }

 private:
  using ErrorCode = boost::system::error_code;

  /// Even a refusal holds a socket for a moment, so past twice the limits there is none.
  bool is_within_limits(std::size_t times) const {
    return ticket_.in_all() <= times * site_.options.max_connections &&
           (ticket_.from_address() <= times * max_from_one_address || is_loopback(peer_) ||
            is_trusted_proxy(site_.options, peer_));
  }

  void close_within(std::chrono::seconds limit) {
    timer_.expires_after(limit);
    timer_.async_wait([weak = weak_from_this()](ErrorCode cancelled) {
      if (const auto self = weak.lock(); self && !cancelled) {
        self->socket_.close(cancelled);
      }
    });
  }

  void read() {
    parser_.emplace();
    parser_->header_limit(max_header_bytes);
    parser_->body_limit(max_body_bytes);
    keep_alive_ = head_ = false;
    origin_.clear();
    close_within(request_time);
    http::async_read_header(
        socket_, buffer_, *parser_,
        [self = shared_from_this()](ErrorCode error, std::size_t) { self->take_head(error); });
  }

  void take_head(ErrorCode error) {
    const BeastRequest& head = parser_->get();
    if (error || parser_->is_done()) {
      take_request(error);
    } else if (head.version() >= 11 && same_word(head[http::field::expect], "100-continue")) {
      static constexpr std::string_view go_on = "HTTP/1.1 100 Continue\r\n\r\n";
      boost::asio::async_write(
          socket_, boost::asio::buffer(go_on),
          [self = shared_from_this()](ErrorCode, std::size_t) { self->read_body(); });
    } else {
      read_body();
    }
  }

  void read_body() {
    http::async_read(
        socket_, buffer_, *parser_,
        [self = shared_from_this()](ErrorCode error, std::size_t) { self->take_request(error); });
  }

  void take_request(ErrorCode error) {
    if (!error) {
      handle(parser_->get());
    } else if (error == http::error::body_limit) {
      respond(HttpResponse::error(413, "the request's body is larger than 64 KiB"));
    } else if (error == http::error::header_limit) {
      respond(HttpResponse::error(431, "the request's headers are larger than 16 KiB"));
    } else if (error != http::error::end_of_stream && socket_.is_open()) {
      respond(HttpResponse::error(400, "this is not an HTTP request: " + error.message()));
    }
  }

  void handle(BeastRequest& message) {
    keep_alive_ = message.keep_alive();
    head_ = message.method() == http::verb::head;
    HttpRequest request{.method = head_ ? "GET" : std::string(message.method_string())};
    std::string target(message.target());
    const std::string host = take_authority(target).value_or(message[http::field::host]);
    const bool is_sound = parse_target(target, request);
    const bool is_open = std::ranges::count(site_.options.open_paths, request.path) != 0 &&
                         message.count(http::field::origin) == 0;
    if (const auto problem = caller_problem(site_.options, host, message[http::field::origin]);
        problem && !is_open) {
      respond(HttpResponse::error(403, *problem));
      return;
    }
    origin_ = message[http::field::origin];
    if (!is_sound) {
      respond(HttpResponse::error(400, "the request's path is malformed"));
      return;
    }
    if (const auto found = site_.websockets.find(request.path); found != site_.websockets.end()) {
      upgrade(message, *found->second);
      return;
    }

    constexpr std::string_view scheme = "Bearer ";
    const std::string_view authorization = message[http::field::authorization];
    if (same_word(authorization.substr(0, scheme.size()), scheme)) {
      request.bearer = authorization.substr(scheme.size());
    }
    request.body = std::move(message.body());
    request.idempotency_key = message["Idempotency-Key"];
    request.local = is_loopback(peer_) && message.count("Forwarded") == 0 &&
                    message.count("X-Forwarded-For") == 0 && message.count("X-Real-IP") == 0;
    site_.router.dispatch(request, [self = shared_from_this()](HttpResponse response) {
      boost::asio::post(self->timer_.get_executor(), [self, late = std::move(response)]() mutable {
        self->respond(std::move(late));
      });
    });
  }

  void upgrade(const BeastRequest& message, ConnectionHandler& handler) {
    if (socket_.native_handle() >= site_.options.websocket_descriptor_ceiling) {
      keep_alive_ = false;
      respond(HttpResponse::error(503, "the server has no descriptor left for a connection"));
    } else if (boost::beast::websocket::is_upgrade(message)) {
      open_websocket(std::move(socket_), message, client_of(message), handler,
                     site_.options.send_queue_bytes, site_.websockets_tally);
    } else {
      HttpResponse response =
          HttpResponse::error(426, "this address takes WebSocket connections only");
      response.headers = {{"Upgrade", "websocket"}, {"Connection", "Upgrade"}};
      respond(std::move(response));
    }
  }

  std::string client_of(const BeastRequest& message) const {
    std::string hops;
    for (auto [line, end] = message.equal_range("X-Forwarded-For"); line != end; ++line) {
      hops += (hops.empty() ? "" : ",") + std::string(line->value());
    }
    return client_address(site_.options, peer_, hops);
  }

  void respond(HttpResponse response) {
    if (response.file.empty()) {
      write<http::string_body>(response, std::move(response.body));
      return;
    }
    http::file_body::value_type file;
    ErrorCode error;
    file.open(response.file.c_str(), boost::beast::file_mode::scan, error);
    if (error) {
      respond(HttpResponse::error(404, "cannot open the file: " + error.message()));
    } else {
      write<http::file_body>(response, std::move(file));
    }
  }

  template <class Body>
  void write(const HttpResponse& response, typename Body::value_type&& body) {
    http::response<Body> message(static_cast<http::status>(response.status), 11, std::move(body));
    message.set(http::field::content_type, response.content_type);
    message.set(http::field::date, http_date());
    message.set("X-Content-Type-Options", "nosniff");
    if (!origin_.empty()) {
      message.set(http::field::access_control_allow_origin, origin_);
      message.set(http::field::vary, "Origin");
    }
    for (const auto& [name, value] : response.headers) {
      message.set(name, value);
    }
    message.keep_alive(keep_alive_);
    message.prepare_payload();
    if (head_) {
      transmit(http::response<http::string_body>(std::move(message.base())));
    } else {
      transmit(std::move(message));
    }
  }

  void transmit(http::message_generator message) {
    close_within(response_time);
    boost::beast::async_write(socket_, std::move(message),
                              [self = shared_from_this()](ErrorCode error, std::size_t) {
                                if (!error && self->keep_alive_) {
                                  self->read();
                                  return;
                                }
                                self->socket_.shutdown(TcpSocket::shutdown_send, error);
                                self->close_within(std::chrono::seconds(1));
                                self->discard_input();
                              });
  }

  /// Closing with input unread would reset the connection, and lose the response.
  void discard_input() {
    buffer_.clear();
    socket_.async_read_some(buffer_.prepare(4096),
                            [self = shared_from_this()](ErrorCode error, std::size_t) {
                              if (!error) {
                                self->discard_input();
                              }
                            });
  }

  TcpSocket socket_;
  boost::asio::steady_timer timer_;
  const HttpSite& site_;
  std::string peer_;
  ConnectionCounts::Ticket ticket_;
  boost::beast::flat_buffer buffer_;
  std::optional<http::request_parser<http::string_body>> parser_;
  std::string origin_;
  bool keep_alive_ = false;
  bool head_ = false;
};

}  // namespace

class HttpServer::Listener {
 public:
  explicit Listener(HttpOptions options)
      : site_{std::move(options)},
        acceptor_(
            context_, site_.options.accept,
            "HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\nContent-Length: 0\r\n\r\n") {}

  ~Listener() { finish(std::chrono::seconds(1)); }

  void finish(Instant patience) {
    if (!thread_.joinable()) {
      return;
    }
    context_.stop();
    thread_.join();
    acceptor_.close();
    context_.restart();
    context_.poll();  // Replies that are ready still go out.
    const auto deadline = std::chrono::steady_clock::now() + patience;
    while (site_.websockets_tally.use_count() > 1 && context_.run_one_until(deadline) != 0) {
    }
  }

  void start() {
    acceptor_.start([this](TcpSocket socket) {
      std::make_shared<Exchange>(std::move(socket), site_)->start();
    });
    thread_ = std::thread([this] { context_.run(); });
  }

  Router& router() { return site_.router; }
  void websocket(std::string path, ConnectionHandler& handler) {
    site_.websockets[std::move(path)] = &handler;
  }
  Address address() const { return acceptor_.address(); }

 private:
  HttpSite site_;
  boost::asio::io_context context_{1};
  Acceptor acceptor_;
  std::thread thread_;
};

HttpServer::HttpServer(HttpOptions options)
    : listener_(std::make_unique<Listener>(std::move(options))) {}

HttpServer::~HttpServer() = default;

void HttpServer::route(std::string method, std::string path,
                       std::function<HttpResponse(const HttpRequest&)> handler) {
  route_later(std::move(method), std::move(path),
              [answer = std::move(handler)](const HttpRequest& request, const HttpReply& reply) {
                reply(answer(request));
              });
}

void HttpServer::route_later(std::string method, std::string path, Router::Handler handler) {
  listener_->router().add(std::move(method), std::move(path), std::move(handler));
}

void HttpServer::websocket(std::string path, ConnectionHandler& handler) {
  listener_->websocket(std::move(path), handler);
}

void HttpServer::finish(Instant patience) { listener_->finish(patience); }

void HttpServer::start() { listener_->start(); }

Address HttpServer::address() const { return listener_->address(); }

}  // namespace reprise
