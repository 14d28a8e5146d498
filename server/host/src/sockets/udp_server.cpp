#include "sockets/udp_server.hpp"

#include <fcntl.h>
#include <sys/socket.h>

#include <atomic>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/udp.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/post.hpp>
#include <mutex>
#include <thread>
#include <utility>

#include "platform/profile.hpp"
#include "sockets/datagram_vector.hpp"

namespace reprise {
namespace {

namespace ip = boost::asio::ip;
using udp::datagrams_per_call;
using udp::Endpoint;
using Watcher = boost::asio::posix::stream_descriptor;

/// So that a flood cannot keep a thread from its ticks.
constexpr std::size_t max_calls_per_drain = 48;
/// A tick's packets from every client wait here, since nothing wakes for them.
constexpr int socket_buffer_bytes = 4 << 20;
/// Three packets, at what the kernel charges for a small one.
constexpr std::size_t buffer_bytes_for_each_peer = 3000;

udp::PeerAddress peer_of(const Endpoint& endpoint) {
  const ip::address address = endpoint.address();
  const ip::address_v6 six =
      address.is_v4() ? ip::make_address_v6(ip::v4_mapped, address.to_v4()) : address.to_v6();
  return {six.to_bytes(), static_cast<std::uint32_t>(six.scope_id()), endpoint.port()};
}

Endpoint endpoint_of(const udp::PeerAddress& peer, bool version_4) {
  const ip::address_v6 six(peer.ip, peer.scope);
  const auto port = static_cast<std::uint16_t>(peer.port);
  return version_4 ? Endpoint(ip::make_address_v4(ip::v4_mapped, six), port) : Endpoint(six, port);
}

}  // namespace

class UdpServer::Parts final : public ConnectionHandler {
 public:
  Parts(boost::asio::io_context& context, const Port& port, ConnectionHandler& handler,
        std::size_t send_queue_bytes, udp::KeepSpare keep_spare, const udp::ServerKey& key,
        std::size_t threads)
      : listener(
            *this, send_queue_bytes, [this] { prompt(); }, std::move(keep_spare), key, threads),
        handler_(&handler),
        socket_(quiet_, port.is_ipv6() ? ip::udp::v6() : ip::udp::v4(), port.duplicate()),
        watcher_(context),
        outlets_(threads) {
    socket_.non_blocking(true);
    local = socket_.local_endpoint();
    descriptor_ = socket_.native_handle();
    enlarge_buffers();
    ip::udp::socket::receive_buffer_size granted;
    socket_.get_option(granted);
    peers_that_fit = static_cast<std::size_t>(granted.value()) / buffer_bytes_for_each_peer;
    for (std::size_t at = 0; at < datagrams_per_call; ++at) {
      incoming_.point(at, local, buffers_[at].data(), buffers_[at].size());
      incoming_.listen_for_target(at);
    }
  }

  void accept(std::unique_ptr<Connection> connection) override {
    if (handler_ != nullptr) {
      handler_->accept(std::move(connection));
    }
  }

  /// False if there may be more.
  bool drain(std::size_t thread) {
    const Profile::Lap lap("receiving");
    const bool emptied = read_socket();
    listener.take_mail(thread, steady_now());
    return emptied;
  }

  void flush(std::size_t thread) {
    const Profile::Lap lap("sending");
    auto& [outgoing, batch] = outlets_[thread];
    batch.clear();
    listener.flush(steady_now(), batch, thread);
    for (std::span rest(batch.entries); !rest.empty();) {
      const std::size_t count = std::min(rest.size(), datagrams_per_call);
      for (std::size_t at = 0; at < count; ++at) {
        aim(outgoing, at, rest[at].peer, batch.datagram(rest[at]));
      }
      // A datagram that the system refuses is as good as lost. Those behind it still go.
      for (std::size_t at = 0; at < count;) {
        at += std::max<std::size_t>(outgoing.send(descriptor_, at, count), 1);
      }
      rest = rest.subspan(count);
    }
  }

  void send(const udp::PeerAddress& to, ByteView datagram) {
    udp::DatagramVector& outgoing = outlets_.front().outgoing;
    aim(outgoing, 0, to, datagram);
    outgoing.send(descriptor_, 0, 1);
  }

  void finish(Instant patience) {
    handler_ = nullptr;
    const auto serve_all = [this] {
      for (std::size_t thread = 0; thread < outlets_.size(); ++thread) {
        drain(thread);
        flush(thread);
      }
    };
    serve_all();
    for (const Instant end = steady_now() + patience; listener.lingering() && steady_now() < end;) {
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
      serve_all();
    }
  }

  udp::Listener listener;
  Endpoint local;
  std::size_t peers_that_fit = 0;

 private:
  /// What one thread sends.
  struct Outlet {
    udp::DatagramVector outgoing;
    udp::Batch batch;
  };

  /// One thread at a time, so that none plays its tick while another holds its input.
  bool read_socket() {
    const std::scoped_lock lock(reading_);
    const Instant now = steady_now();
    for (std::size_t calls = 0; calls < max_calls_per_drain; ++calls) {
      const std::size_t count = incoming_.receive(descriptor_);
      for (std::size_t at = 0; at < count; ++at) {
        received_[at] = {peer_of(incoming_.endpoint(at)), incoming_.received(at)};
        received_[at].from.asked = incoming_.take_target(at);
      }
      listener.take(std::span(received_).first(count), now);
      if (count < datagrams_per_call) {
        return true;
      }
    }
    return false;
  }

  void aim(udp::DatagramVector& outgoing, std::size_t at, const udp::PeerAddress& to,
           ByteView datagram) const {
    outgoing.point(at, endpoint_of(to, local.address().is_v4()), datagram.data(), datagram.size());
    outgoing.send_from(at, to.asked);
  }

  /// The system may grant less, and that is no reason not to serve.
  void enlarge_buffers() const {
    const auto ask_for = [this](int option) {
      setsockopt(descriptor_, SOL_SOCKET, option, &socket_buffer_bytes, sizeof socket_buffer_bytes);
    };
    ask_for(SO_SNDBUF);
    ask_for(SO_RCVBUF);
#ifdef SO_RCVBUFFORCE
    ask_for(SO_RCVBUFFORCE);  // Passes net.core.rmem_max, where the process is allowed to.
#endif
  }

  /// In step mode there is no tick to wait for, so each packet is dealt with as it comes.
  void prompt() {
    if (!prompted_.exchange(true)) {
      boost::asio::post(watcher_.get_executor(), [this] {
        prompted_ = false;
        serve_now();
      });
    }
  }

  void serve_now() {
    if (!watcher_.is_open()) {
      boost::system::error_code no_descriptor;  // The next prompt tries again.
      watcher_.assign(fcntl(descriptor_, F_DUPFD_CLOEXEC, 0), no_descriptor);
    }
    if (watcher_.is_open() && !std::exchange(watching_, true)) {
      watcher_.async_wait(Watcher::wait_read, [this](boost::system::error_code error) {
        if (!error) {
          watching_ = false;
          serve_now();
        }
      });
    }
    if (!drain(0)) {
      prompt();
    }
    for (udp::Listener::Alert& alert : listener.alerts()) {
      boost::asio::post(*alert.thread.context, std::move(alert.call));
    }
    flush(0);
  }

  ConnectionHandler* handler_;
  /// Nobody runs this context. In one that runs, each packet would wake the thread.
  boost::asio::io_context quiet_{1};
  ip::udp::socket socket_;
  Watcher watcher_;  ///< on the same socket, once a step match needs it
  int descriptor_ = -1;
  std::atomic<bool> prompted_ = false;
  bool watching_ = false;

  std::mutex reading_;
  udp::DatagramVector incoming_;
  std::array<udp::Incoming, datagrams_per_call> received_;
  /// A byte too long, so that a datagram that is cut to fit can be told.
  std::array<std::array<std::byte, udp::max_datagram_bytes + 1>, datagrams_per_call> buffers_{};

  std::vector<Outlet> outlets_;
};

UdpServer::UdpServer(boost::asio::io_context& context, const Port& port, ConnectionHandler& handler,
                     std::size_t send_queue_bytes, udp::KeepSpare keep_spare,
                     const udp::ServerKey& key, std::size_t threads)
    : parts_(std::make_unique<Parts>(context, port, handler, send_queue_bytes,
                                     std::move(keep_spare), key, threads)) {}

UdpServer::~UdpServer() = default;

void UdpServer::drain(std::size_t thread) { parts_->drain(thread); }
void UdpServer::flush(std::size_t thread) { parts_->flush(thread); }

Instant UdpServer::next_drain(Instant now) const {
  constexpr Instant period = Instant(std::chrono::seconds(1)) / 60;
  return parts_->listener.peer_count() > parts_->peers_that_fit ? now + period : Instant::max();
}

void UdpServer::finish(Instant patience) { parts_->finish(patience); }
void UdpServer::send(const udp::PeerAddress& to, ByteView datagram) { parts_->send(to, datagram); }
udp::ListenerStats UdpServer::stats() const { return parts_->listener.stats(); }

}  // namespace reprise
