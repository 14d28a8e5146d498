#pragma once

#include "hosting/context.hpp"

namespace reprise {

/// What a backend asks for, by `POST /api/matches` or in an allocation.
struct MatchRequest {
  std::string name;  ///< empty for one that is made up
  MatchPlan plan;

  /// Requests with one `idempotency_key`, which may be empty, are one. Throws InputError.
  static MatchRequest read(const std::string& body, const std::string& idempotency_key,
                           const hosting::Context& context);
};

}  // namespace reprise
