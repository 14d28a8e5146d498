#pragma once

#include "service/repeating.hpp"
#include "service/result_courier.hpp"
#include "service/retention.hpp"
#include "service/secret_watch.hpp"

namespace reprise {

/// A server's slow work, away from every tick: results, secrets and old replays.
class Upkeep {
 public:
  /// `folder` is null if the server does not record.
  Upkeep(const ServerConfig& config, hosting::Host& host, const hosting::ReplayFolder* folder);

  /// From any thread.
  void take_result(const HostEvent& ended);
  /// Once the host has begun, and before it plays.
  void start();
  /// Once every match has been reported. False if a result is lost.
  bool finish();

  /// Null if results are posted nowhere.
  const ResultCourier* courier() const { return courier_ ? &*courier_ : nullptr; }

 private:
  void take_up_results();

  const ServerConfig& config_;
  const hosting::Host& host_;
  const hosting::ReplayFolder* folder_;
  std::optional<ResultCourier> courier_;
  SecretWatch secrets_;
  std::optional<hosting::Retention> retention_;
  std::optional<Repeating> watching_;
  std::optional<Repeating> sweeping_;
};

}  // namespace reprise
