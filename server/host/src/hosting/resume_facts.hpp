#pragma once

#include <optional>
#include <string>

#include "chunks/chunks.hpp"
#include "hosting/config.hpp"

namespace reprise::hosting {

/// What a replay's header must hold for its match to be resumed as it was.
struct ResumeFacts {
  std::string id;
  std::string name;
  bool by_name_only = false;
  bool awaits_players = false;  ///< it does not end for want of them until one has come
  std::optional<Tick> tick_limit;
  StepMode step;
  Booking booking{};

  Metadata as_metadata() const;
  /// None for a replay that no server made.
  static std::optional<ResumeFacts> from(const Metadata& metadata);
};

}  // namespace reprise::hosting
