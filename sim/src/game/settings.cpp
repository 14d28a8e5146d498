#include "reprise/gameplay/settings.hpp"

#include "state/kinds.hpp"

namespace reprise {
namespace {

std::string_view without_blanks(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::optional<std::int64_t> parse_raw(Kind kind, std::string_view text) {
  if (kind == Kind::boolean) {
    return detail::parse_boolean(text);
  }
  if (kind == Kind::fixed) {
    const std::optional<Fixed> value = parse_fixed(text);
    return value ? std::optional(value->raw()) : std::nullopt;
  }
  return detail::parse_integer(text);
}

}  // namespace

std::string SettingInfo::format(std::int64_t raw) const {
  if (kind == Kind::boolean) {
    return raw != 0 ? "true" : "false";
  }
  return kind == Kind::fixed ? to_string(Fixed::from_raw(raw)) : std::to_string(raw);
}

std::int64_t SettingInfo::parse(std::string_view text) const {
  const std::optional<std::int64_t> raw = parse_raw(kind, without_blanks(text));
  if (raw && *raw >= low && *raw <= high) {
    return *raw;
  }
  const std::string range = " from " + format(low) + " to " + format(high);
  const std::string number = (kind == Kind::fixed ? "a number" : "a whole number") + range;
  reject("the setting " + in_quotes(name) + " takes " +
         (kind == Kind::boolean ? "true or false" : number) + ", not " + in_quotes(text));
}

}  // namespace reprise
