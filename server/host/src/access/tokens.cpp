#include "access/tokens.hpp"

#include <sodium.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <fstream>

#include "access/keys.hpp"
#include "io/files.hpp"
#include "json/json_value.hpp"
#include "json/json_writer.hpp"
#include "reprise/error.hpp"
#include "wire/messages.hpp"

namespace reprise {
namespace {

constexpr int base64_variant = sodium_base64_VARIANT_URLSAFE_NO_PADDING;

std::string from_base64url(std::string_view text) {
  std::string bytes(text.size(), '\0');
  std::size_t size = 0;
  if (sodium_base642bin(reinterpret_cast<unsigned char*>(bytes.data()), bytes.size(), text.data(),
                        text.size(), nullptr, &size, nullptr, base64_variant) != 0) {
    reject("it is not base64url");
  }
  bytes.resize(size);
  return bytes;
}

std::string optional_name(const JsonValue& payload, std::string_view key) {
  std::string name = payload.has(key) ? payload[key].text() : "";
  if (const std::string problem = name.empty() ? "" : name_problem(name); !problem.empty()) {
    reject(in_quotes(key) + ": " + problem);
  }
  return name;
}

/// A JWT's times may have a fraction, which is dropped.
std::int64_t whole_seconds(const JsonValue& time) {
  constexpr double limit = 0x1p62;
  return static_cast<std::int64_t>(std::floor(std::clamp(time.number(), -limit, limit)));
}

/// Only what bears our signature gets this far.
Claims read_claims(std::string_view header, std::string_view body, std::int64_t unix_time) {
  const JsonValue parameters = JsonValue::parse(from_base64url(header));
  if (parameters["alg"].text() != "HS256") {
    reject("its algorithm is not HS256");
  }
  // Unknown claims are skipped, so this is how a token says that one of them restricts it.
  if (parameters.has("crit")) {
    reject("it needs " + in_quotes(parameters["crit"].dump()) + "; update the server");
  }
  const JsonValue payload = JsonValue::parse(from_base64url(body));
  if (payload.has("nbf") && whole_seconds(payload["nbf"]) > unix_time) {
    reject("it is not valid yet");
  }
  return {whole_seconds(payload["exp"]), optional_name(payload, "match"),
          optional_name(payload, "name"), payload.has("admin") && payload["admin"].boolean()};
}

}  // namespace

std::string to_base64url(std::string_view bytes) {
  std::string text(sodium_base64_encoded_len(bytes.size(), base64_variant), '\0');
  sodium_bin2base64(text.data(), text.size(), reinterpret_cast<const unsigned char*>(bytes.data()),
                    bytes.size(), base64_variant);
  text.pop_back();
  return text;
}

std::string read_secret_file(const std::string& path) {
  constexpr std::size_t max_file_bytes = 4096;
  const std::string hint = "; make one with: head -c 32 /dev/urandom | base64 > FILE";
  std::string secret(max_file_bytes + 1, '\0');
  std::ifstream file(path, std::ios::binary);
  file.read(secret.data(), static_cast<std::streamsize>(secret.size()));
  if (!file.is_open() || file.bad()) {
    reject("cannot read the secret file " + quoted_path(path) + ": " +
           std::generic_category().message(errno) + hint);
  }
  secret.resize(static_cast<std::size_t>(file.gcount()));
  if (secret.size() > max_file_bytes) {
    reject("the secret file " + quoted_path(path) + " is larger than 4,096 bytes" + hint);
  }
  if (constexpr std::string_view mark = "\xEF\xBB\xBF"; secret.starts_with(mark)) {
    secret.erase(0, mark.size());
  }
  secret.erase(secret.find_last_not_of(" \t\r\n") + 1);
  secret.erase(0, secret.find_first_not_of(" \t\r\n"));
  if (secret.size() < min_secret_bytes) {
    reject("the secret in " + quoted_path(path) + " is shorter than " +
           std::to_string(min_secret_bytes) + " bytes" + hint);
  }
  return secret;
}

std::string mint_token(std::string_view secret, const Claims& claims) {
  std::string payload;
  JsonWriter json(payload);
  json.begin_object().field("exp", claims.expires);
  if (!claims.match.empty()) {
    json.field("match", claims.match);
  }
  if (!claims.name.empty()) {
    json.field("name", claims.name);
  }
  if (claims.admin) {
    json.field("admin", true);
  }
  json.end_object();
  const std::string content =
      to_base64url(R"({"alg":"HS256","typ":"JWT"})") + '.' + to_base64url(payload);
  return content + '.' + to_base64url(keyed_hash(secret, content));
}

Claims check_token(std::string_view secret, std::string_view token, std::int64_t unix_time) {
  if (token.empty()) {
    reject("this server needs a token");
  }
  if (token.size() > wire::max_token_bytes) {
    reject("the token is longer than " + std::to_string(wire::max_token_bytes) + " bytes");
  }
  const std::size_t first_dot = token.find('.');
  const std::size_t last_dot = token.rfind('.');
  if (first_dot == last_dot) {
    reject("the token is malformed");
  }
  const std::string_view content = token.substr(0, last_dot);
  if (!same_secret(to_base64url(keyed_hash(secret, content)), token.substr(last_dot + 1))) {
    reject("the token was not signed with this server's secret");
  }
  Claims claims;
  try {
    claims = read_claims(content.substr(0, first_dot), content.substr(first_dot + 1), unix_time);
  } catch (const InputError& error) {
    reject(std::string("the token cannot be used: ") + error.what());
  }
  if (claims.expires <= unix_time) {
    reject("the token has expired");
  }
  return claims;
}

}  // namespace reprise
