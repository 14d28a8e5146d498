#pragma once

// Tokens are JSON Web Tokens signed with HMAC-SHA-256, so that a matchmaker in any language can
// mint them from the same secret.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reprise/users.hpp"

namespace reprise {

/// What the bearer of a token may do.
struct Claims {
  std::int64_t expires = 0;  ///< in seconds since 1970
  std::string match;         ///< the only match that it may join; empty for any
  std::string name;          ///< the name that it plays under; empty for any
  bool admin = false;
  User user{};
  std::optional<std::vector<std::string>> audiences{};
  /// Why each claim was passed over that a User cannot hold. Released servers took any such token.
  std::map<std::string, std::string> unusable{};

  friend bool operator==(const Claims&, const Claims&) = default;
};

/// With no padding, as each part of a token is written.
std::string to_base64url(std::string_view bytes);

std::string mint_token(std::string_view secret, const Claims& claims);
bool is_signed_with(std::string_view secret, std::string_view token);
/// Throws InputError, with a reason that the bearer may be told.
Claims check_token(std::string_view secret, std::string_view token, std::int64_t unix_time);

}  // namespace reprise
