#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace reprise {
namespace detail {
class Map;
}  // namespace detail

/// A level as data: the actors that it declares, with their values still as text. `line` is
/// where a thing stood in `source`, for messages.
struct Level {
  /// One field to write.
  struct Value {
    std::string component;
    /// A leaf's path, such as "position.x". An index may stand for a vector's axis: "position[0]".
    /// Empty to add the component as it is.
    std::string path;
    std::string text;
    std::uint32_t line = 0;
  };
  /// One actor to spawn, by the name of its class.
  struct Actor {
    std::string type;
    std::vector<Value> values;
    std::uint32_t line = 0;
  };

  std::string name;
  std::string source;
  std::vector<Actor> actors;
  std::string map_file{};  ///< as the level names it
  /// See <reprise/map.hpp>. `read_level` loads it, and `parse_level` leaves that to its caller.
  std::shared_ptr<const detail::Map> map{};
};

/// A setting as `--set` spells it: `{"lives", "5"}`.
struct SettingValue {
  std::string name;
  std::string text;

  friend bool operator==(const SettingValue&, const SettingValue&) = default;
};

/// The most that `MatchSetup::bots` may be.
inline constexpr std::uint32_t max_bots = 100'000;

/// With the game and the tick records, this decides all that happens in a match.
struct MatchSetup {
  std::uint64_t seed = 0;
  std::uint32_t rules_version = 0;     ///< 0 for the game's newest
  std::uint32_t bots = 0;              ///< AI players inside the simulation; they take no seat
  std::vector<SettingValue> settings;  ///< the last value for a name wins
  std::vector<Level> levels;           ///< if any, played in place of the game's own
  std::uint32_t engine_rules = 0;      ///< 0 for those that the game pins, or else the newest
};

}  // namespace reprise
