#include "parts/commands.hpp"

#include <algorithm>

#include "state/command_text.hpp"

namespace reprise::detail {
namespace {

/// A recording, or an older client, may name a class as it was called then.
void update_class_names(const Registry& registry, const Description& description,
                        const Field& command, std::byte* packed) {
  for (const ClassEntry& type : registry.classes) {
    if (type.former_name.empty() || std::ranges::count(description.names, type.former_name) != 0) {
      continue;
    }
    for (const Leaf& leaf : leaves(command)) {
      if (leaf.kind == Kind::name && read_leaf(leaf, packed) == Name(type.former_name).hash) {
        write_leaf(leaf, packed, type.id.hash);
      }
    }
  }
}

}  // namespace

void carry_out_command(World& world, const Registry& registry, const Description& description,
                       SeatId seat, std::string_view text) {
  const std::size_t type = command_type(description, text);
  const CommandEntry& command = registry.commands[type];
  std::vector<std::byte> packed(command.type->packed_size);
  command.pack_defaults(packed.data());
  read_command(description, text, packed.data());
  update_class_names(registry, description, description.commands[type], packed.data());
  command.handler(world, seat, packed.data());
}

}  // namespace reprise::detail
