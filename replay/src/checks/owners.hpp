#pragma once

#include "described/table_rows.hpp"

namespace reprise {

/// Says whose a row is, for people: "entity 12 (Soldier of Ada)", "seat 3", "the match".
class Owners {
 public:
  /// The state must outlive it.
  explicit Owners(const StateView& state);

  bool has(Scope scope, std::uint32_t key) const;
  std::string of(Scope scope, std::uint32_t key) const;

 private:
  std::string entity(std::uint32_t key) const;
  std::string event_of(std::uint32_t timer) const;

  TableRows entities_;
  std::vector<TableRows> timers_;
  std::vector<PlayerSummary> players_;
};

}  // namespace reprise
