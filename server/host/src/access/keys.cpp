#include "access/keys.hpp"

#include <sodium.h>

#include "codec/bytes.hpp"
#include "reprise/io_error.hpp"

namespace reprise {
namespace {

void start_sodium() {
  static const bool started = sodium_init() >= 0;
  if (!started) {
    throw IoError("libsodium cannot start");
  }
}

const unsigned char* unsigned_data(std::string_view bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.empty() ? "" : bytes.data());
}

}  // namespace

std::string random_bytes(std::size_t count) {
  start_sodium();
  std::string bytes(count, '\0');
  randombytes_buf(bytes.data(), count);
  return bytes;
}

std::uint64_t random_number() {
  const std::string bytes = random_bytes(sizeof(std::uint64_t));
  return ByteReader(bytes_of(bytes)).integer<std::uint64_t>();
}

std::string keyed_hash(std::string_view key, std::string_view message) {
  start_sodium();
  crypto_auth_hmacsha256_state state;
  crypto_auth_hmacsha256_init(&state, unsigned_data(key), key.size());
  crypto_auth_hmacsha256_update(&state, unsigned_data(message), message.size());
  std::string hash(crypto_auth_hmacsha256_BYTES, '\0');
  crypto_auth_hmacsha256_final(&state, reinterpret_cast<unsigned char*>(hash.data()));
  return hash;
}

std::string to_hex(std::string_view bytes) {
  std::string text((2 * bytes.size()) + 1, '\0');
  sodium_bin2hex(text.data(), text.size(), unsigned_data(bytes), bytes.size());
  text.pop_back();
  return text;
}

bool same_secret(std::string_view a, std::string_view b) {
  return !a.empty() && a.size() == b.size() && sodium_memcmp(a.data(), b.data(), a.size()) == 0;
}

bool same_secret(const wire::Secret& a, const wire::Secret& b) {
  return same_secret(text_of(std::as_bytes(std::span(a))), text_of(std::as_bytes(std::span(b))));
}

wire::Secret seat_secret(std::string_view server_key, const JoinFacts& join) {
  constexpr std::ptrdiff_t secret_bytes = 16;
  Bytes facts;
  ByteWriter out(facts);
  out.text(join.match_id);
  out.varint(join.number);
  out.varint(join.tick);
  out.varint(join.seat);
  out.text(join.name);
  const std::string hash = keyed_hash(server_key, text_of(facts));
  return {hash.begin(), hash.begin() + secret_bytes};
}

}  // namespace reprise
