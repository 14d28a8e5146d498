#include "console/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/ansicolor_sink.h>

#include <atomic>
#include <memory>
#include <string>

#include "console/terminal.hpp"
#include "json/json_writer.hpp"
#include "reprise/error.hpp"
#include "text/words.hpp"

namespace reprise {
namespace {

constexpr std::size_t max_logged_text_bytes = 4096;
constexpr std::array spdlog_levels{spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                                   spdlog::level::err, spdlog::level::off};

std::atomic<LogLevel> least_logged = LogLevel::warning;
std::atomic<bool> logging_json = false;

void set_log_pattern(spdlog::logger& logger, bool json) {
  if (json) {
    logger.set_pattern(R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l",%v)",
                       spdlog::pattern_time_type::utc);
  } else if (is_terminal(StandardStream::error)) {
    logger.set_pattern(std::string(wipe_line) + "%H:%M:%S %^%l%$ %v");  // over any status line
  } else {
    logger.set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %l %v", spdlog::pattern_time_type::utc);
  }
}

spdlog::logger& the_logger() {
  static spdlog::logger logger = [] {
    const auto colour =
        has_colour(StandardStream::error) ? spdlog::color_mode::always : spdlog::color_mode::never;
    spdlog::logger made("", std::make_shared<spdlog::sinks::ansicolor_stderr_sink_mt>(colour));
    made.set_level(spdlog::level::debug);
    set_log_pattern(made, false);
    return made;
  }();
  return logger;
}

void write_field_value(JsonWriter& json, const LogField& field) {
  if (const auto* text = std::get_if<std::string_view>(&field.value)) {
    json.value(text->substr(0, max_logged_text_bytes));
  } else {
    std::visit([&json](auto value) { json.value(value); }, field.value);
  }
}

/// The rest of the object that the pattern opens.
std::string json_log_line(std::string_view message, LogFields fields) {
  std::string line;
  JsonWriter json(line);
  json.begin_object().field("message", message.substr(0, max_logged_text_bytes));
  for (const LogField& field : fields) {
    write_field_value(json.key(field.key), field);
  }
  json.end_object();
  return line.substr(1);
}

/// `message key=value key="two words"`
std::string text_log_line(std::string_view message, LogFields fields) {
  std::string line = printable(message, max_logged_text_bytes);
  for (const LogField& field : fields) {
    std::string value;
    JsonWriter json(value);
    write_field_value(json, field);
    if (value.size() > 2 && value[0] == '"' && value.find_first_of(" =\\") == std::string::npos) {
      value = value.substr(1, value.size() - 2);
    }
    line += ' ' + std::string(field.key) + '=' + printable(value);
  }
  return line;
}

}  // namespace

LogLevel parse_log_level(std::string_view name) {
  for (std::size_t level = 0; level < log_level_names.size(); ++level) {
    if (same_word(name, log_level_names[level])) {
      return static_cast<LogLevel>(level);
    }
  }
  reject(unknown_word("log level", name, log_level_names));
}

void configure_log(LogLevel least, bool json) {
  least_logged = least;
  logging_json = json;
  set_log_pattern(the_logger(), json);
}

void report_error(std::string_view message, LogFields fields) {
  if (logging_json) {
    log_error(message, fields);
  } else {
    print_error(message);
  }
}

void write_log(LogLevel level, std::string_view message, LogFields fields) {
  if (level >= least_logged) {
    const std::string line =
        logging_json ? json_log_line(message, fields) : text_log_line(message, fields);
    the_logger().log(spdlog_levels[static_cast<std::size_t>(level)], spdlog::string_view_t(line));
  }
}

}  // namespace reprise
