#pragma once

// Input scripts: one `TICK SEAT EVENT` a line. docs/input-scripts.md has the grammar.

#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "reprise/input/bindings.hpp"
#include "reprise/input/record.hpp"
#include "reprise/state/description.hpp"

namespace reprise {

inline constexpr std::size_t max_script_bytes = std::size_t{256} << 20U;
/// Over six months at 60 Hz.
inline constexpr Tick max_script_tick = 999'999'999;

/// A match's input, held whole.
struct Script {
  struct Entry {
    Tick tick = 0;
    std::uint32_t line = 0;
    std::variant<SeatEvent, SeatChange> what;

    SeatId seat() const {
      return std::visit([](const auto& entry) { return entry.seat; }, what);
    }
  };

  /// Adds one tick's entries to `record`.
  void append_to(TickRecord& record, Tick tick) const;

  std::vector<Entry> entries;  ///< by tick, then as written
  Tick ticks = 0;              ///< its last tick plus one, or 0 if it has no lines
  std::size_t skipped = 0;     ///< how many lines lay before `ScriptContext::first_tick`
};

/// Where a script will be played.
struct ScriptContext {
  int seat_count = max_seats;
  /// Seats that are taken when it starts.
  std::vector<SeatId> taken;
  /// Seat 0 needs no `join`, as in a brain's script.
  bool seat_zero_implied = false;
  /// Earlier lines are skipped, as for a fork.
  Tick first_tick = 0;
  /// What `send` lines are checked against. Without it, the game has no typed commands.
  const Description* description = nullptr;
};

/// Rejects a wrong line as "FILE:LINE: why", with the nearest valid word.
Script read_script(const std::string& path, const Bindings& bindings,
                   const ScriptContext& context = {});
Script parse_script(std::string_view text, std::string_view file_name, const Bindings& bindings,
                    const ScriptContext& context = {});

/// One event as a script spells it, such as "down KeyW" or "look 1.5 0". Throws InputError.
InputEvent parse_event(std::string_view text, const Bindings& bindings);

/// What follows `TICK SEAT` on a line.
std::string format_event(const InputEvent& event, const Bindings& bindings);
std::string format_change(const SeatChange& change);
/// A whole line for each of a record's entries, changes first.
std::vector<std::string> format_lines(Tick tick, const TickRecord& record,
                                      const Bindings& bindings);

/// Turns consecutive tick records into a script that plays the same.
class ScriptPrinter {
 public:
  explicit ScriptPrinter(const Bindings& bindings) : bindings_(&bindings), taken_(max_seats) {}

  /// Appends one tick's lines. An entry for an empty seat did nothing, and becomes a comment.
  void print(std::string& out, Tick tick, const TickRecord& record);
  static void print_end(std::string& out, Tick last_tick);

 private:
  const Bindings* bindings_;
  std::vector<bool> taken_;
};

}  // namespace reprise
