#pragma once

#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <boost/asio/ip/udp.hpp>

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
#ifndef __linux__
  struct mmsghdr {
    msghdr msg_hdr;
    unsigned msg_len;
  };
#endif
  std::array<mmsghdr, datagrams_per_call> headers_{};
  std::array<iovec, datagrams_per_call> spans_{};
  std::array<Endpoint, datagrams_per_call> endpoints_;
};

}  // namespace reprise::udp
