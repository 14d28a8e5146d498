#include "state/command_text.hpp"

#include <algorithm>
#include <cstring>

#include "reprise/state/spelling.hpp"
#include "state/kinds.hpp"
#include "text/line_words.hpp"
#include "text/utf8.hpp"
#include "text/words.hpp"

namespace reprise {
namespace {

constexpr std::string_view command_marks = "=:,[]{}";
constexpr std::string_view no_value = "null";
constexpr std::size_t list_head_bytes = sizeof(std::uint16_t);

Leaf leaf_of(const Field& field) {
  return {{}, field.kind, {}, 0, static_cast<std::uint32_t>(packed_size(field)), &field};
}

std::string spell_leaf(const Description& description, const Field& field,
                       const std::byte* packed) {
  return spell_command_word(format_leaf(description, leaf_of(field), packed));
}

/// By its name, or else by a former one. Null if there is none.
const Field* find_named(std::span<const Field> fields, std::string_view name) {
  auto found = std::ranges::find(fields, name, &Field::name);
  if (found == fields.end()) {
    found = std::ranges::find_if(fields, [&](const Field& field) {
      return same_word(field.name, name) || (!name.empty() && field.former_name == name);
    });
  }
  return found == fields.end() ? nullptr : &*found;
}

std::string unknown_among(std::string_view kind, std::string_view name,
                          std::span<const Field> fields) {
  std::vector<std::string_view> names;
  for (const Field& field : fields) {
    names.emplace_back(field.name);
  }
  return unknown_word(kind, name, names);
}

/// Reads one command into a packed row, and spells it again as it goes.
class CommandReader {
 public:
  CommandReader(const Description& description, std::string_view text)
      : description_(description), words_(text), type_(read_type(text)), path_(type_.name) {}

  const Field& type() const { return type_; }
  void skip_unknown_fields() { skips_unknown_ = true; }

  std::string read(std::byte* packed) {
    spelt_ = spell_command_word(type_.name) + ' ';
    read_fields(type_, packed, words_.take('{'));
    if (!words_.done()) {
      refuse("unexpected " + in_quotes(words_.left()));
    }
    spelt_.resize(spelt_.find_last_not_of(' ') + 1);
    check_length(spelt_);
    return std::move(spelt_);
  }
  std::string respell() {
    std::vector<std::byte> packed(packed_size(type_));
    return read(packed.data());
  }

 private:
  static void check_length(std::string_view text) {
    if (text.size() > max_typed_command_bytes) {
      reject("the command " + in_quotes(text) + " is longer than the limit of " +
             std::to_string(max_typed_command_bytes) + " bytes");
    }
  }

  [[noreturn]] void refuse(const std::string& why) const { reject(path_ + ": " + why); }

  const Field& read_type(std::string_view text) {
    check_length(text);
    const std::string name = words_.name("={");
    if (description_.commands.empty()) {
      reject("cannot send " + in_quotes(name) + ": this game has no typed commands");
    }
    const Field* found = find_named(description_.commands, name);
    if (found == nullptr) {
      reject(unknown_among("command", name, description_.commands));
    }
    return *found;
  }

  /// Passes a comma. True if there is more before `close`.
  bool continues_before(char close) {
    words_.take(',');
    if (words_.done()) {
      refuse(std::string("a '") + close + "' is missing");
    }
    return !words_.take(close);
  }

  void read_fields(const Field& record, std::byte* packed, bool braced) {
    std::vector<const Field*> given;
    while (braced ? continues_before('}') : (words_.take(','), !words_.done())) {
      const Field* const known = read_field_name(record);
      if (known == nullptr) {
        skip_value();
        continue;
      }
      const Field& field = *known;
      if (std::ranges::count(given, &field) != 0) {
        refuse("the field " + in_quotes(field.name) + " is given twice");
      }
      spelt_ += (given.empty() ? "" : " ") + field.name + '=';
      given.push_back(&field);
      std::size_t offset = 0;
      for (const Field* earlier = record.children.data(); earlier != &field; ++earlier) {
        offset += packed_size(*earlier);
      }
      read_part('.' + field.name, field, packed + offset);
    }
  }

  const Field* read_field_name(const Field& record) {
    const std::string_view before = words_.left();
    const std::string name = words_.name(command_marks);
    if (name.empty() || (!words_.take('=') && !words_.take(':'))) {
      refuse("expected FIELD=VALUE, not " + in_quotes(before));
    }
    const Field* field = find_named(record.children, name);
    if (field == nullptr && !skips_unknown_) {
      refuse(unknown_among("field", name, record.children));
    }
    return field;
  }

  void skip_value() {
    int depth = 0;
    do {
      if (words_.take('[') || words_.take('{')) {
        ++depth;
      } else if (words_.take(']') || words_.take('}')) {
        --depth;
      } else if (!words_.take(',') && !words_.take('=') && !words_.take(':')) {
        words_.name(command_marks);
      }
    } while (depth > 0 && !words_.done());
  }

  void read_part(const std::string& step, const Field& field, std::byte* packed) {
    path_ += step;
    read_value(field, packed);
    path_.resize(path_.size() - step.size());
  }

  void read_value(const Field& field, std::byte* packed) {
    if (field.kind == Kind::optional) {
      if (take_null()) {
        std::memset(packed, 0, packed_size(field));
        spelt_ += no_value;
      } else {
        *packed = std::byte{1};
        read_value(field.children[0], packed + 1);
      }
    } else if (field.kind == Kind::record) {
      open('{', "{FIELD=VALUE ...}");
      read_fields(field, packed, true);
      spelt_ += '}';
    } else if (field.kind >= Kind::vector) {
      open('[', "[VALUE, ...]");
      read_items(field, packed);
      spelt_ += ']';
    } else {
      read_leaf_value(field, packed);
    }
  }

  bool take_null() {
    LineWords ahead = words_;
    if (!same_word(ahead.word(command_marks), no_value)) {
      return false;
    }
    words_ = ahead;
    return true;
  }

  void open(char mark, const std::string& form) {
    if (!words_.take(mark)) {
      refuse("expected " + form + ", not " + in_quotes(words_.left()));
    }
    spelt_ += mark;
  }

  void read_items(const Field& field, std::byte* packed) {
    const bool is_list = field.kind == Kind::list;
    const std::size_t room = field.kind == Kind::vector ? field.children.size() : field.count;
    const Field& item = field.children[0];
    const std::size_t item_bytes = packed_size(item);
    if (is_list) {
      std::memset(packed, 0, packed_size(field));
    }
    std::byte* const items = packed + (is_list ? list_head_bytes : 0);
    std::uint16_t count = 0;
    for (; continues_before(']'); ++count) {
      if (count == room) {
        refuse("holds at most " + std::to_string(room) + " items");
      }
      spelt_ += count == 0 ? "" : ",";
      read_part('[' + std::to_string(count) + ']', item, items + (count * item_bytes));
    }
    if (is_list) {
      std::memcpy(packed, &count, sizeof count);
    } else if (count != room) {
      refuse("takes " + std::to_string(room) + " items, not " + std::to_string(count));
    }
  }

  void read_leaf_value(const Field& field, std::byte* packed) {
    const Leaf leaf = leaf_of(field);
    // JSON has null for a handle to nothing.
    if ((field.kind == Kind::entity || field.kind == Kind::name) && take_null()) {
      write_leaf(leaf, packed, 0);
    } else {
      const std::string_view before = words_.left();
      std::string text = words_.name(command_marks);
      if (words_.left() == before) {
        refuse(words_.done() ? "the value is missing" : "unexpected " + in_quotes(before));
      }
      if (field.kind != Kind::text && field.kind != Kind::name) {
        text = with_plain_minus(text);
      }
      if (const std::string problem = detail::read_leaf_text(leaf, text, packed);
          !problem.empty()) {
        refuse(problem);
      }
      check_meaning(leaf, text, packed);
      // A name is kept as a hash, which only its sender may be able to spell.
      if (field.kind == Kind::name && !text.starts_with('#')) {
        spelt_ += spell_command_word(text);
        return;
      }
    }
    spelt_ += spell_leaf(description_, field, packed);
  }

  /// Level files are a game's own and may hold anything, but a command comes from any player.
  void check_meaning(const Leaf& leaf, const std::string& text, const std::byte* packed) const {
    if (leaf.kind == Kind::text || leaf.kind == Kind::name) {
      if (printable(text) != text) {
        refuse("expected one line of UTF-8, not " + in_quotes(text));
      }
      return;
    }
    const std::int64_t value = read_leaf(leaf, packed);
    const std::int64_t most = largest_command_number.raw();
    if (leaf.kind == Kind::fixed && (value < -most || value > most)) {
      refuse("expected a number within " + to_string(largest_command_number) + " of zero, not " +
             in_quotes(text));
    }
    const std::vector<Enumerator>& declared = leaf.field->enumerators;
    if (!declared.empty() && std::ranges::count(declared, value, &Enumerator::value) == 0) {
      refuse(in_quotes(text) + " is none of its declared values");
    }
  }

  const Description& description_;
  LineWords words_;
  const Field& type_;
  std::string path_;
  std::string spelt_;
  bool skips_unknown_ = false;
};

std::string spell_value(const Field& field, const std::byte* packed);

std::string spell_fields(const Field& record, const std::byte* packed) {
  std::string text;
  for (const Field& field : record.children) {
    text += ' ' + field.name + '=' + spell_value(field, packed);
    packed += packed_size(field);
  }
  return text;
}

std::string spell_value(const Field& field, const std::byte* packed) {
  if (field.kind == Kind::optional) {
    return *packed == std::byte{0} ? std::string(no_value)
                                   : spell_value(field.children[0], packed + 1);
  }
  if (field.kind == Kind::record) {
    return '{' + spell_fields(field, packed) + '}';
  }
  if (field.kind < Kind::vector) {
    return spell_leaf({}, field, packed);
  }
  auto count =
      static_cast<std::uint16_t>(field.kind == Kind::vector ? field.children.size() : field.count);
  if (field.kind == Kind::list) {
    std::memcpy(&count, packed, sizeof count);
    packed += list_head_bytes;
  }
  const std::size_t item_bytes = packed_size(field.children[0]);
  std::string text = "[";
  for (std::size_t i = 0; i < count; ++i) {
    text += (i == 0 ? "" : ",") + spell_value(field.children[0], packed + (i * item_bytes));
  }
  return text + ']';
}

}  // namespace

std::size_t command_type(const Description& description, std::string_view text) {
  return static_cast<std::size_t>(&CommandReader(description, text).type() -
                                  description.commands.data());
}

void read_command(const Description& description, std::string_view text, std::byte* packed) {
  CommandReader(description, text).read(packed);
}

std::string checked_command(const Description& description, std::string_view text) {
  return CommandReader(description, text).respell();
}

std::string pruned_command(const Description& description, std::string_view text) {
  CommandReader reader(description, text);
  reader.skip_unknown_fields();
  return reader.respell();
}

std::string spell_command_word(std::string_view text) {
  return same_word(text, no_value) ? '"' + std::string(text) + '"'
                                   : spell_name(text, command_marks);
}

std::string detail::spell_command(const RowType& type, const void* command) {
  std::vector<std::byte> packed(type.packed_size);
  type.pack(command, 1, packed.data());
  return spell_command_word(type.name) + spell_fields(type.describe(), packed.data());
}

}  // namespace reprise
