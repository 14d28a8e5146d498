#include "access/tokens.hpp"

#include <sodium.h>

#include <algorithm>
#include <cmath>

#include "access/keys.hpp"
#include "json/user_json.hpp"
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

std::vector<std::string> audiences_in(const JsonValue& claim) {
  std::vector<std::string> names;
  for (const JsonValue& name : claim.is_array() ? claim.items() : std::vector{claim}) {
    if (name.is_text()) {
      names.push_back(name.text());
    }
  }
  return names;
}

void read_user_claims(const JsonValue& payload, Claims& claims) {
  using Reader = std::pair<const char*, void (*)(User&, const JsonValue&)>;
  for (const auto& [claim, read] :
       {Reader{"sub", read_user_id}, {"team", read_team}, {"loadout", read_loadout}}) {
    try {
      if (payload.has(claim) && !payload[claim].is_null()) {
        read(claims.user, payload[claim]);
      }
    } catch (const InputError& error) {
      claims.unusable[claim] = error.what();
    }
  }
}

void write_user_claims(JsonWriter& json, const User& user) {
  if (!user.id.view().empty()) {
    json.field("sub", user.id.view());
  }
  if (user.team) {
    json.field("team", *user.team);
  }
  if (!user.loadout.empty()) {
    write_loadout(json.key("loadout"), user);
  }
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
  Claims claims{whole_seconds(payload["exp"]), optional_name(payload, "match"),
                optional_name(payload, "name"), payload.has("admin") && payload["admin"].boolean()};
  read_user_claims(payload, claims);
  if (payload.has("aud")) {
    claims.audiences = audiences_in(payload["aud"]);
  }
  return claims;
}

}  // namespace

std::string to_base64url(std::string_view bytes) {
  std::string text(sodium_base64_encoded_len(bytes.size(), base64_variant), '\0');
  sodium_bin2base64(text.data(), text.size(), reinterpret_cast<const unsigned char*>(bytes.data()),
                    bytes.size(), base64_variant);
  text.pop_back();
  return text;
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
  write_user_claims(json, claims.user);
  if (claims.audiences) {
    json.key("aud");
    claims.audiences->size() == 1 ? json.value(claims.audiences->front())
                                  : json.values(*claims.audiences);
  }
  json.end_object();
  const std::string content =
      to_base64url(R"({"alg":"HS256","typ":"JWT"})") + '.' + to_base64url(payload);
  return content + '.' + to_base64url(keyed_hash(secret, content));
}

bool is_signed_with(std::string_view secret, std::string_view token) {
  const std::size_t last_dot = token.rfind('.');
  return !secret.empty() && same_secret(to_base64url(keyed_hash(secret, token.substr(0, last_dot))),
                                        token.substr(last_dot + 1));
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
  if (!is_signed_with(secret, token)) {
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
