#include "parts/commands.hpp"

#include "state/command_text.hpp"

namespace reprise::detail {

void carry_out_command(World& world, const Registry& registry, const Description& description,
                       SeatId seat, std::string_view text) {
  const CommandEntry& command = registry.commands[command_type(description, text)];
  std::vector<std::byte> packed(command.type->packed_size);
  command.pack_defaults(packed.data());
  read_command(description, text, packed.data());
  command.handler(world, seat, packed.data());
}

}  // namespace reprise::detail
