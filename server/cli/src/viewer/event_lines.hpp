#pragma once

#include "json/json_writer.hpp"
#include "viewer/run.hpp"

namespace reprise::viewer {

/// An event as people read it.
struct EventLine {
  struct Part {
    std::string path;
    std::string text;
    std::optional<std::uint32_t> entity{};
    std::string who{};  ///< that entity's player
  };

  /// Of the tick that a rerun is on.
  EventLine(const Run& run, const EventView& event);

  /// Whether its name, fields and players hold each of these, in any letter case.
  bool mentions(std::span<const std::string> words) const;
  void write(JsonWriter& json) const;

  Tick tick;
  std::string name;
  std::vector<Part> parts;
};

}  // namespace reprise::viewer
