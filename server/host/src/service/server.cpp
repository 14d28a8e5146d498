#include "service/server.hpp"

#include <ctime>

#include "access/keys.hpp"
#include "hosting/host.hpp"
#include "http/http_server.hpp"
#include "process/interrupt.hpp"
#include "reprise/io_error.hpp"
#include "service/admin_api.hpp"
#include "service/agones.hpp"
#include "service/monitoring.hpp"
#include "service/replay_folder.hpp"
#include "service/wake_loop.hpp"
#include "sockets/tcp_transport.hpp"
#include "sockets/udp_server.hpp"

namespace reprise {

class Server::Parts final : public ConnectionHandler {
 public:
  Parts(std::span<const Game> games, ServerConfig config, HostObserver observer)
      : config_(std::move(config)), loops_(config_.threads) {
    check_config(config_, games);
    if (config_.handle_signals) {
      catch_interrupts();
    }
    if (!config_.record.empty()) {
      folder_.emplace(config_.record, config_.host.limits);
    }
    bind_game_port();
    host_.emplace(games, config_.host, environment(std::move(observer)));
    if (config_.http) {
      bind_http_port();
    }
    if (config_.agones) {
      agones_.emplace(Agones::sidecar_address(), *host_);
    }
    host_->begin(config_.resume);
  }

  void accept(std::unique_ptr<Connection> connection) override {
    host_->accept(std::move(connection));
  }

  bool run() {
    tcp_->start(*this);
    if (http_) {
      http_->start();
    }
    if (agones_) {
      agones_->start();
    }
    std::vector<std::thread> others;
    for (std::size_t index = 1; index < loops_.size(); ++index) {
      others.emplace_back([this, index] { run_thread(index); });
    }
    run_thread(0);
    for (std::thread& thread : others) {
      thread.join();
    }

    udp_->finish();
    tcp_->finish();
    const bool recorded = !folder_ || folder_->finish();
    http_.reset();
    agones_.reset();
    return recorded;
  }

  void stop() { host_->stop(); }
  Address listen_address() const { return tcp_->address(); }
  std::optional<Address> http_address() const { return config_.http; }
  HttpServer* http() { return http_ ? &*http_ : nullptr; }

 private:
  void bind_game_port() {
    const std::size_t queue_bytes = config_.host.limits.send_queue_bytes;
    for (int tries = 1; !udp_; ++tries) {
      tcp_.emplace(
          loops_.front().context(),
          TcpOptions{.address = config_.listen, .send_queue_bytes = queue_bytes, .warn = warn()});
      try {
        udp_.emplace(loops_.front().context(), tcp_->address(), *this, queue_bytes);
      } catch (const IoError&) {
        // A port that was free for TCP need not be free for UDP.
        if (config_.listen.port != 0 || tries == 20) {
          throw;
        }
      }
    }
  }

  void bind_http_port() {
    http_.emplace(HttpOptions{.address = *config_.http,
                              .hosts = config_.http_hosts,
                              .origins = config_.http_origins,
                              .send_queue_bytes = config_.host.limits.send_queue_bytes,
                              .warn = warn()});
    config_.http = http_->address();
    http_->websocket("/ws", *this);
    serve_monitoring(*http_, *host_, *udp_);
    serve_admin_api(*http_, *host_, folder_ ? &*folder_ : nullptr);
  }

  Warn warn() {
    return [this](const std::string& what) { host_->context().warn(what); };
  }

  hosting::Environment environment(HostObserver observer) {
    std::vector<HostThread> threads;
    threads.reserve(loops_.size());
    for (hosting::WakeLoop& loop : loops_) {
      threads.push_back({threads.size(), &loop.context()});
    }
    return {.now = steady_now,
            .unix_time = [] { return std::int64_t{std::time(nullptr)}; },
            .random = random_number,
            .threads = std::move(threads),
            .request_wake = [this](std::size_t thread) { loops_[thread].request_wake(); },
            .observer = std::move(observer),
            .storage = folder_ ? &*folder_ : nullptr,
            .key = folder_ ? folder_->key() : random_bytes(32)};
  }

  void run_thread(std::size_t index) {
    bool watches_signals = config_.handle_signals;
    loops_[index].run([&] {
      if (watches_signals && interrupted()) {
        watches_signals = false;
        host_->stop();
      }
      udp_->drain();
      const std::optional<Instant> next = host_->wake(index);
      udp_->flush();
      return next;
    });
  }

  ServerConfig config_;
  std::deque<hosting::WakeLoop> loops_;
  std::optional<hosting::ReplayFolder> folder_;
  std::optional<TcpTransport> tcp_;
  std::optional<UdpServer> udp_;
  std::optional<hosting::Host> host_;
  std::optional<HttpServer> http_;
  std::optional<Agones> agones_;
};

Server::Server(std::span<const Game> games, ServerConfig config, HostObserver observer)
    : parts_(std::make_unique<Parts>(games, std::move(config), std::move(observer))) {}

Server::~Server() = default;

Address Server::listen_address() const { return parts_->listen_address(); }
std::optional<Address> Server::http_address() const { return parts_->http_address(); }
HttpServer* Server::http() { return parts_->http(); }
bool Server::run() { return parts_->run(); }
void Server::stop() { parts_->stop(); }

}  // namespace reprise
