#pragma once

// The log, on standard error. Any thread may write to it. Every message and value is escaped, so
// a player's text can neither start a line of its own nor steer the terminal.
//
//   log_info("player joined", {{"match", match.name}, {"seat", seat}, {"name", name}});

#include <array>
#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>
#include <variant>

namespace reprise {

enum class LogLevel : std::uint8_t { debug, info, warning, error, off };
inline constexpr std::array<std::string_view, 5> log_level_names{"debug", "info", "warning",
                                                                 "error", "off"};

struct LogField {
  std::string_view key;
  std::variant<std::string_view, std::int64_t, std::uint64_t, double, bool> value;

  LogField(std::string_view name, std::string_view text) : key(name), value(text) {}
  template <std::same_as<bool> Bool>
  LogField(std::string_view name, Bool truth) : key(name), value(truth) {}
  template <std::signed_integral Integer>
  LogField(std::string_view name, Integer number) : key(name), value(std::int64_t{number}) {}
  template <std::unsigned_integral Integer>
    requires(!std::same_as<Integer, bool>)
  LogField(std::string_view name, Integer number) : key(name), value(std::uint64_t{number}) {}
  LogField(std::string_view name, double number) : key(name), value(number) {}
};

/// A list in braces, or fields that lie elsewhere.
struct LogFields : std::span<const LogField> {
  using span::span;
  LogFields(std::initializer_list<LogField> list) : span(list.begin(), list.size()) {}
};

/// Rejects an unknown name, and gives the nearest.
LogLevel parse_log_level(std::string_view name);
/// Until this is called, the log takes warnings and errors, as text.
void configure_log(LogLevel least, bool json);

void write_log(LogLevel level, std::string_view message, LogFields fields = {});

/// An error that the user must see: "error: ..." on standard error, or a line of the JSON log.
void report_error(std::string_view message, LogFields fields = {});

inline void log_debug(std::string_view message, LogFields fields = {}) {
  write_log(LogLevel::debug, message, fields);
}
inline void log_info(std::string_view message, LogFields fields = {}) {
  write_log(LogLevel::info, message, fields);
}
inline void log_warning(std::string_view message, LogFields fields = {}) {
  write_log(LogLevel::warning, message, fields);
}
inline void log_error(std::string_view message, LogFields fields = {}) {
  write_log(LogLevel::error, message, fields);
}

}  // namespace reprise
