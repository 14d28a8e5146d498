#include "world/level_plan.hpp"

#include <algorithm>
#include <map>

#include "state/kinds.hpp"
#include "text/words.hpp"
#include "world/engine.hpp"

namespace reprise::detail {
namespace {

constexpr std::size_t longest_level_name = 64;

/// Bytes to write over a part of a component's packed row.
struct Patch {
  Column* column = nullptr;
  std::uint32_t offset = 0;
  std::vector<std::byte> bytes;
  bool lengthens_list = false;  ///< `bytes` is a list's size, which only grows
};

struct PlannedActor {
  const ClassEntry* type = nullptr;
  std::vector<Patch> patches;
};

bool may_be_in_a_level(const Column& column) {
  constexpr const RowType* run_time_only[] = {
      &row_type<Entity>,    &row_type<Possession>,  &row_type<Controller>,   &row_type<Steer>,
      &row_type<Autopilot>, &row_type<PlayerState>, &row_type<CameraChannel>};
  return column.scope == Scope::entity &&
         std::ranges::find(run_time_only, &column.type()) == std::end(run_time_only);
}

const Leaf* find_leaf(const std::vector<Leaf>& all, std::string_view path) {
  const auto found =
      std::ranges::find_if(all, [&](const Leaf& leaf) { return same_word(leaf.path, path); });
  return found == all.end() ? nullptr : &*found;
}

/// The ways that a typed path may be meant: "position[0]" as "position.x", and an optional's
/// name as its value.
std::vector<std::string> readings_of(const std::string& path) {
  std::vector<std::string> readings{path, path + ".value"};
  for (const char axis : {'0', '1', '2'}) {
    if (path.ends_with(std::string{'[', axis, ']'})) {
      const std::string vector = path.substr(0, path.size() - 3);
      const auto letter = static_cast<char>('x' + (axis - '0'));
      readings.push_back(vector + "." + letter);
      readings.push_back(vector + ".value." + letter);
    }
  }
  return readings;
}

class LevelPlanner {
 public:
  LevelPlanner(const Level& level, Engine& engine) : level_(level), engine_(engine) {}

  PlannedActor plan(const Level::Actor& actor) {
    line_ = actor.line;
    PlannedActor planned{&actor_class(actor.type), {}};
    for (const Level::Value& value : actor.values) {
      line_ = value.line;
      Column& column = component(value.component);
      if (value.path.empty()) {
        planned.patches.push_back({&column});
      } else {
        plan_value(column, value, planned.patches);
        check_axes(column, value, actor);
      }
    }
    return planned;
  }

 private:
  struct Layout {
    Field row;
    std::vector<Leaf> leaves;
  };

  [[noreturn]] void refuse(const std::string& problem) const {
    reject(level_.source + ":" + std::to_string(line_) + ": " + problem);
  }

  const ClassEntry& actor_class(std::string_view name) const {
    std::vector<std::string_view> names;
    for (const ClassEntry& type : engine_.registry.classes) {
      if (type.actor && same_word(type.name, name)) {
        return type;
      }
      if (type.actor) {
        names.push_back(type.name);
      }
    }
    refuse(unknown_word("actor class", name, names) +
           " (a game lists its own with Game::add_class)");
  }

  Column& component(std::string_view name) const {
    std::vector<std::string_view> names;
    for (Column& column : engine_.columns) {
      if (same_word(column.name, name)) {
        if (!may_be_in_a_level(column)) {
          refuse(in_quotes(column.name) + " is run-time state, which a level cannot hold");
        }
        return column;
      }
      if (may_be_in_a_level(column)) {
        names.emplace_back(column.name);
      }
    }
    refuse(unknown_word("component", name, names) +
           " (a game lists its own with Game::components)");
  }

  const std::vector<Leaf>& leaves_of(const Column& column) {
    const auto [at, added] = layouts_.try_emplace(column.name);
    if (added) {
      at->second.row = column.type().describe();
      at->second.leaves = leaves(at->second.row);
    }
    return at->second.leaves;
  }

  const Leaf& leaf_at(const Column& column, const std::string& path) {
    const std::vector<Leaf>& all = leaves_of(column);
    for (const std::string& reading : readings_of(path)) {
      if (const Leaf* leaf = find_leaf(all, reading)) {
        return *leaf;
      }
    }
    // A misspelt vector is nearest to its own name, without the index or the axis.
    const std::string_view stem = std::string_view(path).substr(0, path.find('['));
    std::vector<std::string_view> names;
    for (const Leaf& leaf : all) {
      const std::string_view known = leaf.path;
      const bool axis = known.ends_with(".x") || known.ends_with(".y") || known.ends_with(".z");
      const std::string_view whole = known.substr(0, axis ? known.size() - 2 : known.find('['));
      if (same_word(whole, stem) && whole != known) {
        refuse(in_quotes(column.name + "." + path) + " does not fit: " + in_quotes(whole) + " is " +
               (axis ? "a vector, such as [1, 0, -2]" : "a list of up to a fixed length"));
      }
      names.push_back(axis && stem == path ? known : whole);
    }
    refuse(unknown_word("field of " + column.name, stem, names));
  }

  void plan_value(Column& column, const Level::Value& value, std::vector<Patch>& patches) {
    const Leaf& leaf = leaf_at(column, value.path);
    const std::string name = column.name + "." + leaf.path;
    if (leaf.kind == Kind::entity || leaf.kind == Kind::timer || leaf.kind == Kind::random) {
      refuse(in_quotes(name) + " is run-time state, which a level cannot hold");
    }
    std::vector<std::byte> row(column.type().packed_size);
    if (const std::string problem = read_leaf_text(leaf, value.text, row.data());
        !problem.empty()) {
      refuse(name + ": " + problem);
    }
    check_range(column, leaf, row.data());
    if (leaf.field->kind == Kind::list && read_leaf(leaf, row.data()) > leaf.field->count) {
      refuse(name + " is at most " + std::to_string(leaf.field->count));
    }
    const auto patch = [&](const Leaf& part) {
      const auto begin = row.begin() + part.offset;
      patches.push_back({&column,
                         part.offset,
                         {begin, begin + part.size},
                         &part != &leaf && part.field->kind == Kind::list});
    };
    // Writing into a list or an optional first brings that part of it into being.
    for (const Leaf& other : leaves_of(column)) {
      const std::string holder = other.path.substr(0, other.path.rfind('.'));
      if (other.field->kind == Kind::list && leaf.path.starts_with(holder + "[")) {
        write_leaf(other, row.data(), std::stoi(leaf.path.substr(holder.size() + 1)) + 1);
        patch(other);
      } else if (other.field->kind == Kind::optional && leaf.path.starts_with(holder + ".value")) {
        write_leaf(other, row.data(), 1);
        patch(other);
      }
    }
    patch(leaf);
  }

  /// `[1, 2]` for a place in 3D would quietly take 2 as its height.
  void check_axes(const Column& column, const Level::Value& value, const Level::Actor& actor) {
    const std::string& path = leaf_at(column, value.path).path;
    if (!value.path.ends_with("[0]") || !path.ends_with(".x")) {
      return;
    }
    const bool solid =
        find_leaf(leaves_of(column), path.substr(0, path.size() - 1) + "z") != nullptr;
    const std::string vector = value.path.substr(0, value.path.size() - 3);
    if (std::ranges::none_of(actor.values, [&](const Level::Value& other) {
          return other.component == value.component &&
                 other.path == vector + (solid ? "[2]" : "[1]");
        })) {
      refuse(column.name + "." + vector + " needs " + (solid ? "[x, y, z]" : "[x, y]"));
    }
  }

  void check_range(const Column& column, const Leaf& leaf, const std::byte* row) const {
    const RowType* type = &column.type();
    if (leaf.kind != Kind::fixed || (type != &row_type<Transform> && type != &row_type<Collider>)) {
      return;
    }
    const Fixed high = leaf.path == "shape.radius" ? max_radius : world_extent;
    const Fixed low = leaf.path.starts_with("shape.") ? 0 : -high;
    if (const Fixed value = Fixed::from_raw(read_leaf(leaf, row)); value < low || value > high) {
      refuse(column.name + "." + leaf.path + " must be from " + to_string(low) + " to " +
             to_string(high) + ", not " + to_string(value));
    }
  }

  const Level& level_;
  Engine& engine_;
  std::uint32_t line_ = 0;
  std::map<std::string, Layout> layouts_;
};

void apply_patch(Engine& engine, ActorId actor, const Patch& patch,
                 std::vector<std::byte>& packed) {
  const RowType& type = patch.column->type();
  void* row = patch.column->write(engine.row_for(*patch.column, actor));
  packed.resize(type.packed_size);
  type.pack(row, 1, packed.data());
  const auto size_at = [](const std::byte* bytes) {
    std::uint16_t size = 0;
    std::memcpy(&size, bytes, sizeof size);
    return size;
  };
  if (!patch.lengthens_list || size_at(patch.bytes.data()) > size_at(&packed[patch.offset])) {
    std::ranges::copy(patch.bytes, packed.begin() + patch.offset);
  }
  type.unpack(row, 1, packed.data());
}

}  // namespace

LevelEntry plan_level(const Level& level, Engine& engine) {
  if (level.name.empty() || level.name.size() > longest_level_name) {
    reject(level.source + ": a level's name is 1 to " + std::to_string(longest_level_name) +
           " bytes long");
  }
  LevelPlanner planner(level, engine);
  std::vector<PlannedActor> actors;
  actors.reserve(level.actors.size());
  for (const Level::Actor& actor : level.actors) {
    actors.push_back(planner.plan(actor));
  }
  return {level.name, [planned = std::move(actors)](World& world) {
            Engine& inside = Engine::of(world);
            std::vector<std::byte> packed;
            for (const auto& [type, patches] : planned) {
              const ActorId actor = inside.construct(*type, {});
              for (const Patch& patch : patches) {
                apply_patch(inside, actor, patch, packed);
              }
              inside.place(actor);
            }
          }};
}

}  // namespace reprise::detail
