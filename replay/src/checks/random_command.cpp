#include "checks/random_command.hpp"

#include <algorithm>

#include "reprise/world.hpp"
#include "state/command_text.hpp"

namespace reprise {
namespace {

class RandomValues {
 public:
  RandomValues(const Simulation& simulation, Random& random)
      : description_(simulation.description()), random_(random) {
    simulation.world().each<Entity>([this](ActorId id, const Entity&) { ids_.push_back(id); });
    simulation.world().each<Entity>([this](ControllerId id, const Entity&) { ids_.push_back(id); });
  }

  std::string fields(const Field& record) {
    std::string text;
    for (const Field& field : record.children) {
      // What is left out keeps its default, which is how the longest commands stay in the limit.
      if (const std::string given = value(field); text.size() + given.size() < longest) {
        text += ' ' + field.name + '=' + given;
      }
    }
    return text;
  }

 private:
  static constexpr std::size_t longest = max_typed_command_bytes / 2;

  /// A draw that ends here, so that the expression around it may go on to make others.
  std::size_t below(std::size_t count) { return static_cast<std::size_t>(random_.below(count)); }
  bool seldom() { return below(16) == 0; }

  std::string value(const Field& field) {
    switch (field.kind) {
      case Kind::record:
        return '{' + fields(field) + '}';
      case Kind::vector:
        return items(field.children[0], field.children.size());
      case Kind::array:
        return items(field.children[0], field.count);
      case Kind::list: {
        const std::uint32_t most = seldom() ? field.count : std::min(field.count, 8U);
        return items(field.children[0], below(most + 1));
      }
      case Kind::optional:
        return below(2) == 0 ? "null" : value(field.children[0]);
      case Kind::text:
        return spell_command_word(std::string(below(field.count + 1), 'x'));
      case Kind::name:
        return spell_command_word(description_.names[below(description_.names.size())]);
      default:
        return number(field);
    }
  }

  std::string items(const Field& item, std::size_t count) {
    std::string text = "[";
    for (; count > 0; --count) {
      text += value(item) + ',';
    }
    return text + ']';
  }

  std::string number(const Field& field) {
    const Leaf leaf{{}, field.kind, {}, 0, static_cast<std::uint32_t>(packed_size(field)), &field};
    std::array<std::byte, sizeof(std::int64_t)> packed{};
    write_leaf(leaf, packed.data(), raw_number(field));
    return format_leaf(description_, leaf, packed.data());
  }

  std::int64_t raw_number(const Field& field) {
    if (!field.enumerators.empty()) {
      return field.enumerators[below(field.enumerators.size())].value;
    }
    if (field.kind == Kind::fixed) {
      const Fixed reach = seldom() ? largest_command_number : Fixed(32);
      return random_.between(-reach, reach).raw();
    }
    if (field.kind == Kind::angle || seldom()) {
      return static_cast<std::int64_t>(random_.bits());
    }
    if (field.kind == Kind::entity && !ids_.empty()) {
      return ids_[below(ids_.size())].value;
    }
    return static_cast<std::int64_t>(below(field.kind == Kind::boolean ? 2 : 8));
  }

  const Description& description_;
  Random& random_;
  std::vector<EntityId> ids_;
};

}  // namespace

std::string random_command(const Simulation& simulation, const Field& type, Random& random) {
  return checked_command(
      simulation.description(),
      spell_command_word(type.name) + RandomValues(simulation, random).fields(type));
}

std::string random_command(const Simulation& simulation, Random& random) {
  const std::vector<Field>& types = simulation.description().commands;
  const Field& type = types[random.below(types.size())];
  return random_command(simulation, type, random);
}

}  // namespace reprise
