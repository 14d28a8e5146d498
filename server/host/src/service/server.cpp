#include "service/server.hpp"

#include <sys/resource.h>

#include <boost/asio/thread_pool.hpp>
#include <ctime>

#include "access/keys.hpp"
#include "hosting/host.hpp"
#include "http/http_server.hpp"
#include "process/interrupt.hpp"
#include "process/open_files.hpp"
#include "process/supervised.hpp"
#include "service/admin_api.hpp"
#include "service/agones.hpp"
#include "service/monitoring.hpp"
#include "service/replay_folder.hpp"
#include "service/upkeep.hpp"
#include "service/wake_loop.hpp"
#include "sockets/tcp_transport.hpp"
#include "sockets/udp_server.hpp"

namespace reprise {
namespace {

// Keys of what is remembered for the next process, beside the host's own.
const std::string lost_recording = "lost a recording";
const std::string udp_peer = "udp ";  // followed by its address, as bytes

/// They build matches, and play replays again to resume them.
std::size_t side_threads() { return std::clamp(std::thread::hardware_concurrency(), 2U, 16U); }

hosting::ThreadUsage thread_usage() {
  timespec time{};
  ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  rusage usage{};
  ::getrusage(RUSAGE_THREAD, &usage);
  return {std::chrono::seconds(time.tv_sec) + Instant(time.tv_nsec), usage.ru_nvcsw};
}

DescriptorBudget budget_for(const ServerConfig& config) {
  // An event loop takes three. Beside the threads', there is one for HTTP, TCP, UDP and the side.
  const auto loops = static_cast<int>(config.threads) + 4;
  // So does an HTTP client, with its connection.
  const int clients =
      (config.results.url.empty() ? 0 : ResultCourier::threads) + (config.agones ? 2 : 0);
  return {config, max_open_files(), count_open_files().value_or(16) + (3 * (loops + clients))};
}

}  // namespace

class Server::Parts final : public ConnectionHandler {
 public:
  Parts(std::span<const Game> games, ServerConfig config, ServerResources resources,
        HostObserver observer, Supervised* supervised)
      : config_(std::move(config)),
        resources_(std::move(resources)),
        supervised_(supervised),
        inherited_(supervised != nullptr ? supervised->inherited() : Inheritance()),
        lost_recording_(inherited_.has(lost_recording)),
        budget_(budget_for(config_)),
        loops_(config_.threads) {
    config_.host.limits.matches = budget_.matches;
    config_.host.keeps_results = !config_.results.url.empty();
    config_.host.is_orchestrated = config_.agones;
    if (resources_.folder) {
      folder_.emplace(config_.record, config_.host.limits);
    }
    serve_game_port();
    host_.emplace(games, config_.host, environment(std::move(observer)));
    upkeep_.emplace(config_, *host_, folder_ ? &*folder_ : nullptr);
    if (resources_.http) {
      serve_http_port();
    }
    if (config_.agones) {
      agones_.emplace(Agones::sidecar_address(), *host_, inherited_);
    }
    if (!budget_.warning.empty() && !inherited_.death) {
      host_->context().warn(budget_.warning);
    }
  }

  /// Their callbacks use the host.
  ~Parts() override {
    side_.join();
    if (folder_) {
      folder_->finish();
    }
  }

  void begin() {
    host_->begin(config_.resume, inherited_);
    close_inherited_udp_peers();
  }

  void accept(std::unique_ptr<Connection> connection) override {
    host_->accept(std::move(connection));
  }

  bool run(bool heeds_signals) {
    upkeep_->start();
    tcp_->start(config_.require_key ? static_cast<ConnectionHandler&>(keyless_) : *this);
    if (http_) {
      http_->start();
    }
    if (agones_) {
      agones_->start();
    }
    std::vector<std::thread> others;
    for (std::size_t index = 1; index < loops_.size(); ++index) {
      others.emplace_back([this, index] { run_thread(index, false); });
    }
    run_thread(0, heeds_signals);
    for (std::thread& thread : others) {
      thread.join();
    }
    return finish() && !lost_recording_;
  }

  void stop() { host_->stop(); }
  const ServerResources& resources() const { return resources_; }
  HttpServer* http() { return http_ ? &*http_ : nullptr; }

 private:
  /// Plain TCP cannot prove the server, and would show tokens to all on the path.
  struct Keyless final : ConnectionHandler {
    explicit Keyless(Parts& owner) : parts(owner) {}
    void accept(std::unique_ptr<Connection> connection) override {
      parts.host_->turn_away(std::move(connection),
                             {wire::Farewell::wrong_protocol,
                              "the server takes only clients that use UDP and have its key"});
    }

    Parts& parts;
  };

  void serve_game_port() {
    const std::size_t queue_bytes = config_.host.limits.send_queue_bytes;
    boost::asio::io_context& context = loops_.front().context();
    tcp_.emplace(context,
                 TcpOptions{accept_options(resources_.tcp, budget_.game_ceiling), queue_bytes});
    udp::KeepSpare keep_spare;
    if (supervised_ != nullptr) {
      keep_spare = [this](const udp::PeerAddress& peer, ByteView datagram) {
        supervised_->remember(udp_peer + std::string(text_of(udp::bytes_of_packet(peer))),
                              std::string(text_of(datagram)));
      };
    }
    udp_.emplace(context, resources_.udp, *this, queue_bytes, keep_spare,
                 udp::ServerKey{resources_.keys, config_.require_key}, loops_.size());
  }

  /// A TCP client learns of a death from the kernel. These must be told.
  void close_inherited_udp_peers() {
    constexpr int copies = 3;
    for (const std::string& address : inherited_.keys_after(udp_peer)) {
      for (int copy = 0; copy < copies; ++copy) {
        udp_->send(udp::packet_from<udp::PeerAddress>(bytes_of(address)),
                   bytes_of(inherited_.value(udp_peer + address)));
      }
      supervised_->remember(udp_peer + address, "");
    }
  }

  void serve_http_port() {
    config_.http_hosts.push_back(config_.http->host);
    http_.emplace(HttpOptions{.accept = accept_options(*resources_.http, budget_.http_ceiling),
                              .hosts = config_.http_hosts,
                              .origins = config_.http_origins,
                              .send_queue_bytes = config_.host.limits.send_queue_bytes,
                              .websocket_descriptor_ceiling = budget_.game_ceiling,
                              .trusted_proxies = config_.trusted_proxies,
                              .open_paths = {"/healthz", "/metrics"}});
    http_->websocket("/ws", *this);
    serve_monitoring(*http_, *host_, *udp_, upkeep_->courier());
    serve_admin_api(*http_, *host_, folder_ ? &*folder_ : nullptr,
                    udp::key_text(resources_.keys.open));
  }

  AcceptOptions accept_options(const Port& port, int ceiling) {
    return {port, ceiling, [this](const std::string& what) { host_->context().warn(what); }};
  }

  hosting::Environment environment(HostObserver observer) {
    hosting::Environment real{
        .now = steady_now,
        .thread_usage = thread_usage,
        .unix_time = [] { return std::int64_t{std::time(nullptr)}; },
        .random = random_number,
        .threads = {},
        .request_wake = [this](std::size_t thread) { loops_[thread].request_wake(); },
        .run_aside = [this](std::function<void()> work) { post(side_, std::move(work)); },
        .observer =
            [this, tell = std::move(observer)](const HostEvent& event) {
              if (event.kind == HostEvent::Kind::recorder_failed) {
                lost_recording_ = true;
                host_->context().environment.remember(lost_recording, "yes");
              }
              if (tell) {
                tell(event);
              }
              if (event.kind == HostEvent::Kind::match_ended) {
                upkeep_->take_result(event);
              }
            },
        .storage = folder_ ? &*folder_ : nullptr,
        .key = folder_ ? resources_.folder->key() : random_bytes(32)};
    for (hosting::WakeLoop& loop : loops_) {
      real.threads.push_back({real.threads.size(), &loop.context()});
    }
    if (supervised_ != nullptr) {
      real.activity = std::bind_front(&Supervised::activity, supervised_);
      real.remember = std::bind_front(&Supervised::remember, supervised_);
    }
    return real;
  }

  void run_thread(std::size_t index, bool heeds_signals) {
    Profile profile;
    loops_[index].run([&] {
      if (heeds_signals) {
        heed_signals();
      }
      if (config_.profile) {
        host_->metrics().profile.take(profile);
      }
      const Profile::Scope scope(config_.profile ? &profile : nullptr, steady_now);
      udp_->drain(index);
      const Instant drain_by = index == 0 ? udp_->next_drain(steady_now()) : Instant::max();
      std::optional<Instant> next = host_->wake(index);
      udp_->flush(index);
      if (next) {
        next = std::min(*next, drain_by);
      }
      return next;
    });
  }

  void heed_signals() {
    if (take_suspend_request() && !host_->suspend()) {
      host_->context().warn("SIGUSR1 is ignored: without --record no match could be resumed");
    }
    if (!interrupted()) {
      return;
    }
    const Instant patience = config_.host.limits.drain;
    if (!stops_at_ && patience != Instant()) {
      host_->drain();
    }
    stops_at_ = stops_at_.value_or(steady_now() + patience);
    if (steady_now() >= *stops_at_) {
      host_->stop();
    }
  }

  /// False if a result is lost.
  bool finish() {
    using namespace std::chrono_literals;
    // After a suspension the next server is waiting, and a client that misses its goodbye comes
    // back all the same.
    const Instant patience = host_->suspended() ? 100ms : 1s;
    udp_->finish(patience / 2);
    tcp_->finish(patience);
    side_.join();
    if (folder_) {
      folder_->finish();
    }
    if (http_) {
      http_->finish(patience);
    }
    const bool lost_none = upkeep_->finish();
    agones_.reset();
    return lost_none;
  }

  ServerConfig config_;
  ServerResources resources_;
  Supervised* supervised_;
  Inheritance inherited_;
  std::atomic<bool> lost_recording_;
  DescriptorBudget budget_;
  std::deque<hosting::WakeLoop> loops_;
  boost::asio::thread_pool side_{side_threads()};
  std::optional<hosting::ReplayFolder> folder_;
  Keyless keyless_{*this};
  std::optional<Instant> stops_at_;
  std::optional<TcpTransport> tcp_;
  std::optional<UdpServer> udp_;
  std::optional<hosting::Host> host_;
  std::optional<Upkeep> upkeep_;
  std::optional<HttpServer> http_;
  std::optional<Agones> agones_;
};

Server::Server(std::span<const Game> games, ServerConfig config, const ServerResources& resources,
               HostObserver observer, Supervised* supervised)
    : parts_(std::make_unique<Parts>(games, std::move(config), resources, std::move(observer),
                                     supervised)) {
  parts_->begin();
}

Server::~Server() = default;

std::size_t Server::game_threads(const ServerConfig& config) {
  return config.threads + side_threads();
}

Address Server::listen_address() const { return parts_->resources().tcp.address(); }

std::optional<Address> Server::http_address() const {
  const std::optional<Port>& http = parts_->resources().http;
  return http ? std::optional(http->address()) : std::nullopt;
}

HttpServer* Server::http() { return parts_->http(); }
bool Server::run(bool heeds_signals) { return parts_->run(heeds_signals); }
void Server::stop() { parts_->stop(); }

}  // namespace reprise
