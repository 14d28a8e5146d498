#include "udp/packet.hpp"

#include <sodium.h>

#include <cstring>

#include "reprise/error.hpp"
#include "reprise/io_error.hpp"

namespace reprise::udp {
namespace {

constexpr int key_base64 = sodium_base64_VARIANT_URLSAFE_NO_PADDING;
constexpr unsigned data_mark = 0x80;
constexpr std::uint64_t number_span = 1U << 15U;

using Nonce = std::array<unsigned char, crypto_aead_chacha20poly1305_ietf_NPUBBYTES>;

unsigned char* raw(std::span<std::byte> bytes) {
  return reinterpret_cast<unsigned char*>(bytes.data());
}
const unsigned char* raw_view(ByteView bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.data());
}

void start_sodium() {
  if (sodium_init() < 0) {
    throw IoError("libsodium could not start");
  }
}

Nonce nonce_of(std::uint64_t number) {
  Nonce nonce{};
  std::memcpy(nonce.data(), &number, sizeof number);
  return nonce;
}

Tag proof_under(const Key& key) {
  Tag tag{};
  crypto_aead_chacha20poly1305_ietf_encrypt(raw(tag), nullptr, raw(tag), 0, nullptr, 0, nullptr,
                                            nonce_of(0).data(), raw_view(key));
  return tag;
}

/// The number nearest to `newest` that ends in these bits. A wrong guess fails to open.
std::uint64_t whole_number(std::uint64_t low_bits, std::uint64_t newest) {
  const std::uint64_t lowest = newest - std::min(newest, number_span / 2);
  return lowest + ((low_bits - lowest) % number_span);
}

std::uint32_t second_of(Instant now) {
  return static_cast<std::uint32_t>(std::chrono::floor<std::chrono::seconds>(now).count());
}

}  // namespace

PacketKind kind_of(ByteView datagram) {
  if (datagram.size() < PacketCipher::overhead || datagram.size() > max_datagram_bytes) {
    return PacketKind::unknown;
  }
  const auto first = std::to_integer<unsigned>(datagram[0]);
  if (first >= data_mark) {
    return PacketKind::data;
  }
  if (first == Request().kind && datagram.size() >= sizeof(Request)) {
    if (datagram[1] != std::byte{version} && datagram[1] != std::byte{keyed_version}) {
      return PacketKind::foreign_request;
    }
    return datagram.size() == sizeof(Request) ? PacketKind::request : PacketKind::unknown;
  }
  if (first == Mismatch().kind && datagram.size() == sizeof(Mismatch)) {
    return PacketKind::mismatch;
  }
  if (first == Challenge().kind && datagram.size() == sizeof(Challenge)) {
    return PacketKind::challenge;
  }
  return first == Accept().kind && datagram.size() == sizeof(Accept) ? PacketKind::accept
                                                                     : PacketKind::unknown;
}

std::string key_text(const Key& key) {
  std::array<char, sodium_base64_ENCODED_LEN(sizeof(Key), key_base64)> text{};
  return sodium_bin2base64(text.data(), text.size(), raw_view(key), key.size(), key_base64);
}

Key parse_key(std::string_view text) {
  Key key{};
  std::size_t size = 0;
  if (sodium_base642bin(raw(key), key.size(), text.data(), text.size(), " \t\r\n", &size, nullptr,
                        key_base64) != 0 ||
      size != key.size()) {
    reject("the server's key must be the 43 characters that it gives as `server_key`");
  }
  return key;
}

KeyPair KeyPair::generate() {
  start_sodium();
  KeyPair keys;
  crypto_kx_keypair(raw(keys.open), raw(keys.secret));
  return keys;
}

KeyPair KeyPair::derive(std::string_view secret) {
  start_sodium();
  Key seed{};
  crypto_generichash(raw(seed), seed.size(), raw_view(bytes_of(secret)), secret.size(), nullptr, 0);
  KeyPair keys;
  crypto_kx_seed_keypair(raw(keys.open), raw(keys.secret), raw_view(seed));
  sodium_memzero(seed.data(), seed.size());
  return keys;
}

KeyPair::~KeyPair() { sodium_memzero(secret.data(), secret.size()); }

std::optional<PacketCipher> PacketCipher::for_client(const KeyPair& own, const Key& server) {
  PacketCipher cipher;
  const int failed =
      crypto_kx_client_session_keys(raw(cipher.receive_key_), raw(cipher.send_key_),
                                    raw_view(own.open), raw_view(own.secret), raw_view(server));
  return failed != 0 ? std::nullopt : std::optional(cipher);
}

std::optional<PacketCipher> PacketCipher::for_server(const KeyPair& own, const Key& client) {
  PacketCipher cipher;
  const int failed =
      crypto_kx_server_session_keys(raw(cipher.receive_key_), raw(cipher.send_key_),
                                    raw_view(own.open), raw_view(own.secret), raw_view(client));
  return failed != 0 ? std::nullopt : std::optional(cipher);
}

std::optional<PacketCipher> PacketCipher::joined(const std::optional<PacketCipher>& first,
                                                 const std::optional<PacketCipher>& second) {
  if (!first || !second) {
    return std::nullopt;
  }
  PacketCipher cipher;
  for (const auto key : {&PacketCipher::send_key_, &PacketCipher::receive_key_}) {
    crypto_generichash(raw(cipher.*key), sizeof(Key), raw_view(*first.*key), sizeof(Key),
                       raw_view(*second.*key), sizeof(Key));
  }
  return cipher;
}

PacketCipher::~PacketCipher() {
  sodium_memzero(send_key_.data(), send_key_.size());
  sodium_memzero(receive_key_.data(), receive_key_.size());
}

Tag PacketCipher::proof() const { return proof_under(send_key_); }

bool PacketCipher::is_proof(const Tag& tag) const {
  return crypto_verify_16(raw_view(tag), raw_view(proof_under(receive_key_))) == 0;
}

void PacketCipher::seal(Bytes& packet) {
  sent_ += sent_ + 1 == reserved_ ? 2 : 1;
  seal_as(sent_, packet);
}

void PacketCipher::seal_reserve(Bytes& packet) {
  // Minutes of packets, and well within what the header's short number can reach.
  constexpr std::uint64_t lead = 4096;
  reserved_ = std::max(reserved_, sent_) + lead;
  seal_as(reserved_, packet);
}

void PacketCipher::seal_as(std::uint64_t number, Bytes& packet) const {
  const std::size_t size = packet.size() - header_bytes;
  packet.resize(packet.size() + sizeof(Tag));
  packet[0] = static_cast<std::byte>(data_mark | (number >> 8U));
  packet[1] = static_cast<std::byte>(number);
  // The header is part of the nonce, so the tag covers it too.
  unsigned char* chunks = raw(packet) + header_bytes;
  crypto_aead_chacha20poly1305_ietf_encrypt(chunks, nullptr, chunks, size, nullptr, 0, nullptr,
                                            nonce_of(number).data(), raw_view(send_key_));
}

Verdict PacketCipher::open(ByteView datagram, Bytes& chunks) {
  if (kind_of(datagram) != PacketKind::data) {
    return Verdict::malformed;
  }
  const std::uint64_t number = whole_number(
      (std::to_integer<unsigned>(datagram[0]) << 8U) | std::to_integer<unsigned>(datagram[1]),
      newest_);
  const ByteView sealed = datagram.subspan(header_bytes);
  chunks.resize(sealed.size());
  if (number == 0 || crypto_aead_chacha20poly1305_ietf_decrypt(
                         raw(chunks), nullptr, nullptr, raw_view(sealed), sealed.size(), nullptr, 0,
                         nonce_of(number).data(), raw_view(receive_key_)) != 0) {
    return Verdict::forged;
  }
  chunks.resize(sealed.size() - sizeof(Tag));
  if (number > newest_) {
    seen_ <<= number - newest_;
    newest_ = number;
  }
  const std::uint64_t age = newest_ - number;
  if (age >= replay_window || seen_[age]) {
    return Verdict::repeated;
  }
  seen_[age] = true;
  return Verdict::accepted;
}

CookieJar::CookieJar() {
  start_sodium();
  randombytes_buf(secret_.data(), secret_.size());
  clock_offset_ = randombytes_random();
}

Cookie CookieJar::make(const PeerAddress& peer, const Key& key, Instant now) const {
  return sign(peer, key, second_of(now) + clock_offset_);
}

bool CookieJar::is_fresh(const Request& request, const PeerAddress& peer, Instant now) const {
  const auto second = ByteReader(request.cookie).integer<std::uint32_t>();
  const std::uint32_t age = second_of(now) + clock_offset_ - second;
  return age <= lifetime.count() &&
         sodium_memcmp(request.cookie.data(), sign(peer, request.key, second).data(),
                       sizeof(Cookie)) == 0;
}

Cookie CookieJar::sign(const PeerAddress& peer, const Key& key, std::uint32_t second) const {
  const struct {
    PeerAddress peer;
    Key key;
    std::uint32_t second;
  } claim{peer, key, second};
  static_assert(std::has_unique_object_representations_v<decltype(claim)>);

  Cookie cookie{};
  std::memcpy(cookie.data(), &second, sizeof second);
  crypto_generichash(raw(cookie) + sizeof second, cookie.size() - sizeof second,
                     raw_view(bytes_of_packet(claim)), sizeof claim, raw_view(secret_),
                     secret_.size());
  return cookie;
}

}  // namespace reprise::udp
