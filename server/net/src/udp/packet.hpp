#pragma once

// The five kinds of datagram. docs/udp.md tells how they are used. Numbers are little-endian.
//
//   request    01, version, client's key (32), cookie (20; zeros at first)      54 bytes
//   challenge  02, start of the client's key (8), cookie (20)                   29 bytes
//   accept     03, server's key (32), proof (16)                                49 bytes
//   mismatch   04, server's version, the request's bytes 2 to 17                18 bytes
//   data       0x80 | bits 8 to 14 of its number, bits 0 to 7, chunks, tag (16)

#include <algorithm>
#include <array>
#include <bit>
#include <bitset>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "codec/bytes.hpp"
#include "transport/connection.hpp"

namespace reprise::udp {

inline constexpr std::size_t max_datagram_bytes = 1199;
inline constexpr std::uint8_t version = 1;
/// The same, from a client that knows the server's lasting key and wants it proved.
inline constexpr std::uint8_t keyed_version = 2;

enum class PacketKind : std::uint8_t {
  unknown,
  request,
  foreign_request,  ///< of another version, and no shorter than ours
  challenge,
  accept,
  mismatch,
  data,
};

/// By the first byte, and for the handshake by the length and version too.
PacketKind kind_of(ByteView datagram);

using Key = std::array<std::byte, 32>;
using Cookie = std::array<std::byte, 20>;
using Tag = std::array<std::byte, 16>;

struct Request {
  std::uint8_t kind = 1;
  std::uint8_t protocol = version;
  Key key{};
  Cookie cookie{};
};

struct Challenge {
  std::uint8_t kind = 2;
  std::array<std::byte, 8> key_start{};
  Cookie cookie{};
};

struct Accept {
  std::uint8_t kind = 3;
  Key key{};
  Tag proof{};
};

/// The answer to a request of another version. Every version keeps this packet as it is.
struct Mismatch {
  static Mismatch answering(ByteView request) {
    Mismatch answer;
    std::ranges::copy(request.subspan(2, answer.key_start.size()), answer.key_start.begin());
    return answer;
  }

  std::uint8_t kind = 4;
  std::uint8_t protocol = version;
  std::array<std::byte, 16> key_start{};
};

static_assert(sizeof(Mismatch) < sizeof(Request) && sizeof(Challenge) < sizeof(Request) &&
                  sizeof(Accept) < sizeof(Request),
              "a reply to a forged address must not be larger than what asked for it");

template <class Packet>
ByteView bytes_of_packet(const Packet& packet) {
  return std::as_bytes(std::span(&packet, 1));
}

/// `kind_of` must have said that the datagram is one of these.
template <class Packet>
Packet packet_from(ByteView datagram) {
  std::array<std::byte, sizeof(Packet)> bytes{};
  std::copy_n(datagram.begin(), bytes.size(), bytes.begin());
  return std::bit_cast<Packet>(bytes);
}

/// What became of a datagram. All but the first are dropped.
enum class Verdict : std::uint8_t {
  accepted,
  malformed,  ///< of no known kind or length, or not made of whole chunks
  forged,     ///< its tag is wrong: it was made up, changed or cut short
  repeated,   ///< seen before, or too old to tell
  stray,      ///< of no connection or handshake under way
  refused,    ///< a handshake past a limit, or of another version
};
inline constexpr std::array<std::string_view, 6> verdict_names{"accepted", "malformed", "forged",
                                                               "repeated", "stray",     "refused"};

/// Takes each datagram to be sent.
using Emit = std::function<void(ByteView)>;

/// A public key as people and backends pass it on: 43 characters of base64url.
std::string key_text(const Key& key);
/// Rejects other text.
Key parse_key(std::string_view text);
/// What may stand between a token and its server's key. No token holds it.
inline constexpr char key_separator = '~';

/// X25519 keys: one side's for one connection, or a server's lasting ones.
struct KeyPair {
  static KeyPair generate();
  /// The same keys for the same secret.
  static KeyPair derive(std::string_view secret);
  ~KeyPair();

  Key open{};
  Key secret{};
};

/// Seals and opens one connection's data packets with ChaCha20-Poly1305, each at most once.
class PacketCipher {
 public:
  static constexpr std::size_t header_bytes = 2;
  static constexpr std::size_t overhead = header_bytes + sizeof(Tag);

  /// Nothing if the other side's key is one that would make the result public.
  static std::optional<PacketCipher> for_client(const KeyPair& own, const Key& server);
  static std::optional<PacketCipher> for_server(const KeyPair& own, const Key& client);
  /// One whose keys only those who know both ciphers' can work out.
  static std::optional<PacketCipher> joined(const std::optional<PacketCipher>& first,
                                            const std::optional<PacketCipher>& second);
  ~PacketCipher();

  /// Shows a client that an `Accept` was made for its own key.
  Tag proof() const;
  bool is_proof(const Tag& tag) const;

  /// `packet` is `header_bytes` of room, then the chunks. It becomes the datagram.
  void seal(Bytes& packet);
  /// The same under a number some way ahead, which `seal` then passes over. The peer takes the
  /// datagram at any time until `has_reserve` turns false.
  void seal_reserve(Bytes& packet);
  bool has_reserve() const { return reserved_ > sent_; }
  /// If the datagram is accepted, `chunks` is what it held.
  Verdict open(ByteView datagram, Bytes& chunks);

 private:
  static constexpr std::size_t replay_window = 256;

  PacketCipher() = default;
  void seal_as(std::uint64_t number, Bytes& packet) const;

  Key send_key_{};
  Key receive_key_{};
  std::uint64_t sent_ = 0;  ///< numbers count from 1: the proof has 0
  std::uint64_t reserved_ = 0;
  std::uint64_t newest_ = 0;         ///< the highest number opened
  std::bitset<replay_window> seen_;  ///< by distance below `newest_`
};

/// An IP address and port. IPv4 is held in its IPv6-mapped form.
struct PeerAddress {
  std::array<std::uint8_t, 16> ip{};
  std::uint32_t scope = 0;
  std::uint32_t port = 0;
  /// Which of a server's addresses the peer sends to, if its socket has several.
  std::array<std::uint8_t, 16> asked{};

  friend bool operator==(const PeerAddress&, const PeerAddress&) = default;
};

/// Makes the cookies that show a client can be reached at its address, and remembers none.
class CookieJar {
 public:
  static constexpr std::chrono::seconds lifetime{10};

  CookieJar();

  Cookie make(const PeerAddress& peer, const Key& key, Instant now) const;
  bool is_fresh(const Request& request, const PeerAddress& peer, Instant now) const;

 private:
  Cookie sign(const PeerAddress& peer, const Key& key, std::uint32_t second) const;

  Key secret_{};
  std::uint32_t clock_offset_ = 0;  ///< so that a cookie does not tell the machine's uptime
};

}  // namespace reprise::udp
