#include "options/command.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "reprise/error.hpp"
#include "text/words.hpp"

namespace reprise::cli {
namespace {

template <class Integer>
Integer read_integer(const Option& option, const std::string& text, Integer least, Integer most) {
  if (option.low > static_cast<double>(least)) {
    least = static_cast<Integer>(option.low);
  }
  if (option.high < static_cast<double>(most)) {
    most = static_cast<Integer>(option.high);
  }
  const char* const end = text.data() + text.size();
  Integer value = 0;
  const auto [stop, error] =
      std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), end, value);
  if (error != std::errc() || stop != end || value < least || value > most) {
    reject("expected a whole number from " + std::to_string(least) + " to " + std::to_string(most) +
           ", but got " + in_quotes(text));
  }
  return value;
}

std::string plain_number(double value) {
  std::array<char, 32> digits{};
  std::snprintf(digits.data(), digits.size(), "%.15g", value);
  return digits.data();
}

}  // namespace

Option& Option::required() {
  is_required = true;
  return *this;
}

Option& Option::range(double least, double most) {
  low = least;
  high = most;
  return *this;
}

Option& Option::choices(std::vector<std::string> valid) {
  words = std::move(valid);
  return *this;
}

std::string Option::read_text(const std::string& text) const {
  if (words.empty()) {
    return text;
  }
  for (const std::string& word : words) {
    if (same_word(word, text)) {
      return word;
    }
  }
  reject(unknown_word("value", text, std::vector<std::string_view>(words.begin(), words.end())));
}

std::int64_t Option::read_signed(const std::string& text, std::int64_t least,
                                 std::int64_t most) const {
  return read_integer(*this, text, least, most);
}

std::uint64_t Option::read_unsigned(const std::string& text, std::uint64_t most) const {
  return read_integer<std::uint64_t>(*this, text, 0, most);
}

double Option::read_real(const std::string& text) const {
  char* stop = nullptr;
  const double value = std::strtod(text.c_str(), &stop);
  if (text.empty() || *stop != '\0' || !std::isfinite(value) || value < low || value > high) {
    const bool bounded = high < std::numeric_limits<double>::max();
    reject("expected a number" +
           (bounded ? " from " + plain_number(low) + " to " + plain_number(high) : "") +
           ", but got " + in_quotes(text));
  }
  return value;
}

Option& Command::flag(std::string_view usage, bool& target, std::string help) {
  Option& option = add(Option::Form::flag, usage, std::move(help));
  option.store = [&target](const Option&, const std::string& text) { target = text == "true"; };
  return option;
}

Option& Command::add(Option::Form form, std::string_view usage, std::string help) {
  const std::size_t space = std::min(usage.find(' '), usage.size());
  Option& option = options_.emplace_back();
  option.form = form;
  option.name = usage.substr(0, space);
  option.placeholder = usage.substr(std::min(space + 1, usage.size()));
  option.help = std::move(help);
  return option;
}

std::string Command::shown(double value) { return plain_number(value); }

std::pair<std::string, std::string> split_assignment(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos) {
    reject("expected KEY=VALUE, but got " + in_quotes(text));
  }
  return {text.substr(0, equals), text.substr(equals + 1)};
}

Command& CommandLine::add(std::string name, std::string summary, std::string examples) {
  Command& command = commands_.emplace_back();
  command.name = std::move(name);
  command.summary = std::move(summary);
  command.examples = std::move(examples);
  return command;
}

}  // namespace reprise::cli
