#pragma once

#include <stop_token>

#include "hosting/context.hpp"
#include "service/replay_folder.hpp"

namespace reprise::hosting {

/// Removes what a folder need keep no longer: old requests, and finished replays past its limits.
class Retention {
 public:
  /// `owes_result` says whether a match's result has yet to be delivered from memory.
  Retention(RetentionConfig config, const ReplayFolder& folder, const Context& context,
            std::function<bool(const std::string& id)> owes_result)
      : config_(config), folder_(folder), context_(context), owes_result_(std::move(owes_result)) {}

  /// Gives how long to wait for the next.
  Instant sweep(const std::stop_token& stop);

 private:
  void forget_requests() const;
  void remove_replays(const std::stop_token& stop);
  bool may_remove(const std::string& id) const;
  void warn_once(const std::string& what);

  RetentionConfig config_;
  const ReplayFolder& folder_;
  const Context& context_;
  std::function<bool(const std::string&)> owes_result_;
  bool has_warned_ = false;
};

}  // namespace reprise::hosting
