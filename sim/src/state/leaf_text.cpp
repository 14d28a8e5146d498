// Leaves to and from the text that people read and type.

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>

#include "reprise/math/angle.hpp"
#include "state/kinds.hpp"
#include "text/words.hpp"

namespace reprise {
namespace {

template <class Integer>
std::optional<Integer> parse_digits(std::string_view text, int base) {
  Integer value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  return error == std::errc{} && end == text.data() + text.size() ? std::optional(value)
                                                                  : std::nullopt;
}

template <class Integer>
void append_digits(Integer value, int base, std::string& text) {
  std::array<char, 24> digits{};
  text.append(digits.data(),
              std::to_chars(digits.data(), digits.data() + digits.size(), value, base).ptr);
}

void append_name(const Description& description, Name name, std::string& text) {
  for (const std::string& declared : description.names) {
    if (Name(declared) == name) {
      text += declared;
      return;
    }
  }
  if (name) {
    append_digits(name.hash, 16, text += '#');
  }
}

Name parse_name(std::string_view text) {
  if (text.starts_with('#')) {
    if (const auto hash = parse_digits<std::uint32_t>(text.substr(1), 16)) {
      return Name::from_hash(*hash);
    }
  }
  return text.empty() ? Name() : Name(text);
}

std::string expected(const std::string& wanted, std::string_view text) {
  return "expected " + wanted + ", not " + in_quotes(text);
}

std::optional<std::int64_t> parse_whole_leaf(const Leaf& leaf, std::string_view text,
                                             std::string& problem) {
  std::vector<std::string_view> names;
  for (const Enumerator& enumerator : leaf.field->enumerators) {
    if (same_word(enumerator.name, text)) {
      return enumerator.value;
    }
    names.emplace_back(enumerator.name);
  }
  const bool has_sign = detail::is_signed(leaf.kind);
  if (const auto wide = parse_digits<std::uint64_t>(text, 10);
      wide && !has_sign && leaf.size == 8) {
    return static_cast<std::int64_t>(*wide);
  }
  const std::int64_t high =
      INT64_MAX >> std::max(64 - (8 * static_cast<int>(leaf.size)) - (has_sign ? 0 : 1), 0);
  const std::int64_t low = has_sign ? -high - 1 : 0;
  const std::optional<std::int64_t> value = detail::parse_integer(text);
  problem =
      !value && !names.empty()
          ? unknown_word("value", text, names)
          : expected("a whole number from " + std::to_string(low) + " to " + std::to_string(high),
                     text);
  return value && *value >= low && *value <= high ? value : std::nullopt;
}

/// `problem` is what to say if there is no value.
std::optional<std::int64_t> parse_scalar_leaf(const Leaf& leaf, std::string_view text,
                                              std::string& problem) {
  const std::optional<Fixed> number = parse_fixed(text);
  switch (leaf.kind) {
    case Kind::boolean:
      problem = expected("true or false", text);
      return detail::parse_boolean(text);
    case Kind::fixed:
      problem = expected("a number such as 4.5", text);
      return number ? std::optional(number->raw()) : std::nullopt;
    case Kind::angle:
      problem = expected("a number of degrees", text);
      return number ? std::optional(Angle::from_degrees(*number).steps()) : std::nullopt;
    case Kind::name:
      return parse_name(text).hash;
    default:
      return parse_whole_leaf(leaf, text, problem);
  }
}

}  // namespace

std::optional<bool> detail::parse_boolean(std::string_view text) {
  constexpr std::array<std::string_view, 8> words{"false", "true", "no", "yes",
                                                  "off",   "on",   "0",  "1"};
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (same_word(words[i], text)) {
      return i % 2 == 1;
    }
  }
  return std::nullopt;
}

std::optional<std::int64_t> detail::parse_integer(std::string_view text) {
  if (same_word(text.substr(0, 2), "0x")) {
    return parse_digits<std::int64_t>(text.substr(2), 16);
  }
  if (const auto value = parse_digits<std::int64_t>(text, 10)) {
    return value;
  }
  const std::optional<Fixed> decimal = parse_fixed(text);
  return decimal && *decimal == decimal->floor() ? std::optional(decimal->floor()) : std::nullopt;
}

void append_leaf(const Description& description, const Leaf& leaf, const std::byte* row,
                 std::string& text) {
  if (leaf.kind == Kind::text) {
    const std::string_view all(reinterpret_cast<const char*>(row + leaf.offset), leaf.size);
    text += all.substr(0, all.find('\0'));
    return;
  }
  const std::int64_t value = read_leaf(leaf, row);
  const std::vector<Enumerator>& declared = leaf.field->enumerators;
  if (const auto is = std::ranges::find(declared, value, &Enumerator::value);
      is != declared.end()) {
    text += is->name;
  } else if (leaf.kind == Kind::boolean) {
    text += value != 0 ? "true" : "false";
  } else if (leaf.kind == Kind::fixed) {
    text += to_string(Fixed::from_raw(value));
  } else if (leaf.kind == Kind::angle) {
    text += to_string(Angle::from_steps(value));
  } else if (leaf.kind == Kind::name) {
    append_name(description, Name::from_hash(static_cast<std::uint32_t>(value)), text);
  } else if (leaf.kind == Kind::random) {
    const std::size_t start = text.size();
    append_digits(static_cast<std::uint64_t>(value), 16, text);
    text.insert(start, start + 16 - text.size(), '0');
  } else if (detail::is_signed(leaf.kind)) {
    append_digits(value, 10, text);
  } else {
    append_digits(static_cast<std::uint64_t>(value), 10, text);
  }
}

std::string format_leaf(const Description& description, const Leaf& leaf, const std::byte* row) {
  std::string text;
  append_leaf(description, leaf, row, text);
  return text;
}

std::string detail::read_leaf_text(const Leaf& leaf, std::string_view text, std::byte* row) {
  if (leaf.kind != Kind::text) {
    std::string problem;
    const std::optional<std::int64_t> value = parse_scalar_leaf(leaf, text, problem);
    if (!value) {
      return problem;
    }
    write_leaf(leaf, row, *value);
    return {};
  }
  if (text.size() > leaf.size || text.find('\0') != std::string_view::npos) {
    return expected("text of at most " + std::to_string(leaf.size) + " bytes", text);
  }
  std::memset(row + leaf.offset, 0, leaf.size);
  std::ranges::copy(text, reinterpret_cast<char*>(row + leaf.offset));
  return {};
}

}  // namespace reprise
