#pragma once

#include <functional>

#include "described/field_choice.hpp"
#include "described/state_view.hpp"

namespace reprise {

/// Chosen fields of a state as lines of JSON or CSV, one for each entity that has any of them.
/// Fields of the match go on every line, or on a line of their own if no other is chosen.
class StateSheet {
 public:
  enum class Form : std::uint8_t { json_lines, csv };

  struct Line {
    Tick tick = 0;
    std::optional<std::uint32_t> entity;
    std::optional<std::string> type;
    std::optional<std::string_view> player;
    std::vector<const std::byte*> rows;  ///< for each choice; null where the entity lacks it
  };

  /// Rejects a field that is neither an entity's nor the match's. `description` must outlive it.
  StateSheet(const Description& description, std::span<const std::string> fields, Form form);

  /// The line that names the columns. JSON has none.
  std::string heading() const;
  void add_lines(std::string_view replay, const Simulation& simulation, std::string& lines) const;

  const std::vector<FieldChoice>& choices() const { return choices_; }
  void each_line(const Simulation& simulation, const std::function<void(const Line&)>& visit) const;

 private:
  void write_json(std::string_view replay, const Line& line, std::string& text) const;
  void write_csv(std::string_view replay, const Line& line, std::string& text) const;

  const Description* description_;
  std::vector<FieldChoice> choices_;
  Form form_;
};

}  // namespace reprise
