#include "game/user_text.hpp"

#include "state/command_text.hpp"

namespace reprise {

std::string spell_user(const User& user) {
  std::string text;
  const auto add = [&text](std::string_view name, const std::string& value) {
    text += (text.empty() ? "" : " ") + std::string(name) + '=' + value;
  };
  if (!user.id.view().empty()) {
    add("id", spell_command_word(user.id.view()));
  }
  if (user.team) {
    add("team", std::to_string(*user.team));
  }
  std::string items;
  for (const User::Item& item : user.loadout) {
    items += (items.empty() ? "{name=" : ",{name=") + spell_command_word(item.name.view()) +
             " value=" + spell_command_word(item.value.view()) + '}';
  }
  if (!items.empty()) {
    add("loadout", '[' + items + ']');
  }
  return text;
}

User read_user(std::string_view text) {
  static const Description as_command = [] {
    Description description;
    description.commands.push_back(detail::row_type<User>.describe());
    description.commands.front().name = "user";
    return description;
  }();
  std::vector<std::byte> packed(detail::row_type<User>.packed_size);
  read_command(as_command, "user " + std::string(text), packed.data());
  User user;
  detail::Codec<User>::unpack(user, packed.data());
  return user;
}

}  // namespace reprise
