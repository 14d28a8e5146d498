#include "access/keyring.hpp"

#include <algorithm>

#include "udp/packet.hpp"

namespace reprise {

Keyring::Secrets Keyring::secrets() const {
  const std::scoped_lock lock(mutex_);
  return secrets_;
}

void Keyring::replace(Secrets secrets) {
  const std::scoped_lock lock(mutex_);
  secrets_ = std::move(secrets);
}

Claims Keyring::check(std::string_view token, std::int64_t unix_time) const {
  token = token.substr(0, token.find(udp::key_separator));
  const Secrets held = secrets();
  Claims claims =
      check_token(is_signed_with(held.other, token) ? held.other : held.own, token, unix_time);
  check_audience(claims);
  for (const auto& [claim, why] : claims.unusable) {
    warn_once(claim, "a token's " + in_quotes(claim) + " is ignored: " + why);
  }
  return claims;
}

void Keyring::check_audience(const Claims& claims) const {
  if (audience_.empty()) {
    if (claims.audiences) {
      warn_once("aud",
                "a token names an audience in 'aud', which is not checked without --audience; a "
                "token for another service with this secret would be let in");
    }
  } else if (!claims.audiences) {
    reject("the token names no audience; its 'aud' must be " + in_quotes(audience_));
  } else if (std::ranges::count(*claims.audiences, audience_) == 0) {
    reject("the token is for another audience; its 'aud' must be " + in_quotes(audience_));
  }
}

void Keyring::warn_once(const std::string& claim, const std::string& what) const {
  std::unique_lock lock(mutex_);
  if (warned_.insert(claim).second) {
    lock.unlock();
    warn_(what);
  }
}

}  // namespace reprise
