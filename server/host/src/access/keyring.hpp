#pragma once

#include <functional>
#include <mutex>
#include <set>

#include "access/tokens.hpp"

namespace reprise {

/// The secrets that a server holds now, and its judgement of tokens. Any thread may use it.
class Keyring {
 public:
  struct Secrets {
    std::string own;    ///< it signs with this one
    std::string other;  ///< on its way in or out; may be empty

    friend bool operator==(const Secrets&, const Secrets&) = default;
  };

  /// `warn` hears once of each way in which tokens are odd.
  Keyring(Secrets secrets, std::string audience, std::function<void(const std::string&)> warn)
      : audience_(std::move(audience)), warn_(std::move(warn)), secrets_(std::move(secrets)) {}

  Secrets secrets() const;
  void replace(Secrets secrets);
  /// The token may have the server's key beside it. Throws InputError, as `check_token` does.
  Claims check(std::string_view token, std::int64_t unix_time) const;

 private:
  void check_audience(const Claims& claims) const;
  void warn_once(const std::string& claim, const std::string& what) const;

  const std::string audience_;
  const std::function<void(const std::string&)> warn_;
  mutable std::mutex mutex_;
  Secrets secrets_;
  mutable std::set<std::string> warned_;
};

}  // namespace reprise
