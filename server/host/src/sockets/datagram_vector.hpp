#pragma once

#include <netinet/in.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <bit>
#include <boost/asio/ip/udp.hpp>
#include <cstring>

#include "codec/bytes.hpp"

namespace reprise::udp {

using Endpoint = boost::asio::ip::udp::endpoint;

inline constexpr std::size_t datagrams_per_call = 128;

/// The arguments of one call that moves many datagrams.
class DatagramVector {
 public:
  void point(std::size_t at, const Endpoint& endpoint, const std::byte* data, std::size_t size) {
    endpoints_[at] = endpoint;
    spans_[at] = {const_cast<std::byte*>(data), size};
    msghdr& header = headers_[at].msg_hdr;
    header.msg_name = endpoints_[at].data();
    header.msg_namelen = static_cast<socklen_t>(endpoints_[at].size());
    header.msg_iov = &spans_[at];
    header.msg_iovlen = 1;
  }
  const Endpoint& endpoint(std::size_t at) const { return endpoints_[at]; }
  ByteView received(std::size_t at) const {
    return {static_cast<const std::byte*>(spans_[at].iov_base), headers_[at].msg_len};
  }

  // A socket on every address must answer from the one that was asked, or a client drops the
  // answer.

  using Target = std::array<std::uint8_t, 16>;  ///< IPv4 comes mapped; all zeros for none

  void listen_for_target(std::size_t at) { use_control(at, sizeof(Control)); }
  /// Of a datagram that was received. It listens again for the next.
  Target take_target(std::size_t at) {
    Target target{};
    if (const cmsghdr* control = CMSG_FIRSTHDR(&headers_[at].msg_hdr)) {
      if (control->cmsg_level == IPPROTO_IP) {
        target[10] = target[11] = 0xFF;
        std::memcpy(&target[12], CMSG_DATA(control) + offsetof(in_pktinfo, ipi_spec_dst), 4);
      } else {
        std::memcpy(target.data(), CMSG_DATA(control) + offsetof(in6_pktinfo, ipi6_addr), 16);
      }
    }
    listen_for_target(at);
    return target;
  }
  /// After `point`.
  void send_from(std::size_t at, const Target& target) {
    if (target == Target{}) {
      use_control(at, 0);
    } else if (endpoints_[at].address().is_v4()) {
      in_pktinfo source{};
      std::memcpy(&source.ipi_spec_dst, &target[12], 4);
      write_control(at, IPPROTO_IP, IP_PKTINFO, source);
    } else {
      write_control(at, IPPROTO_IPV6, IPV6_PKTINFO, in6_pktinfo{std::bit_cast<in6_addr>(target)});
    }
  }

  /// These give how many datagrams were moved.
#ifdef __linux__
  std::size_t receive(int socket) {
    return static_cast<std::size_t>(
        std::max(recvmmsg(socket, headers_.data(), datagrams_per_call, 0, nullptr), 0));
  }
  std::size_t send(int socket, std::size_t first, std::size_t end) {
    return static_cast<std::size_t>(
        std::max(sendmmsg(socket, &headers_[first], static_cast<unsigned>(end - first), 0), 0));
  }
#else
  std::size_t receive(int socket) {
    std::size_t count = 0;
    for (ssize_t size = 0;
         count < headers_.size() && (size = recvmsg(socket, &headers_[count].msg_hdr, 0)) >= 0;) {
      headers_[count++].msg_len = static_cast<unsigned>(size);
    }
    return count;
  }
  std::size_t send(int socket, std::size_t first, std::size_t /*end*/) {
    return sendmsg(socket, &headers_[first].msg_hdr, 0) < 0 ? 0 : 1;
  }
#endif

 private:
  struct Control {
    alignas(cmsghdr) std::array<std::byte, CMSG_SPACE(sizeof(in6_pktinfo))> bytes;
  };

  void use_control(std::size_t at, std::size_t size) {
    headers_[at].msg_hdr.msg_control = size == 0 ? nullptr : &controls_[at];
    headers_[at].msg_hdr.msg_controllen = static_cast<socklen_t>(size);
  }
  template <class Content>
  void write_control(std::size_t at, int level, int type, const Content& content) {
    cmsghdr head{};
    head.cmsg_len = CMSG_LEN(sizeof content);
    head.cmsg_level = level;
    head.cmsg_type = type;
    std::memcpy(controls_[at].bytes.data(), &head, sizeof head);
    std::memcpy(controls_[at].bytes.data() + CMSG_LEN(0), &content, sizeof content);
    use_control(at, CMSG_SPACE(sizeof content));
  }

#ifndef __linux__
  struct mmsghdr {
    msghdr msg_hdr;
    unsigned msg_len;
  };
#endif
  std::array<mmsghdr, datagrams_per_call> headers_{};
  std::array<iovec, datagrams_per_call> spans_{};
  std::array<Control, datagrams_per_call> controls_{};
  std::array<Endpoint, datagrams_per_call> endpoints_;
};

}  // namespace reprise::udp
