#include "training/default_observation.hpp"

#include <cmath>

#include "reprise/physics.hpp"

namespace reprise::training {
namespace {

/// So that a grid or a long list does not swamp the rest.
constexpr std::size_t most_features_of_a_component = 32;

/// What each part begins with, in the order in which it is written.
constexpr std::array<std::string_view, 2> match_numbers{"playing", "countdown"};
constexpr std::array<std::string_view, 12> self_numbers{
    "score",   "alive",     "x",          "y",          "z",          "yaw.sin",
    "yaw.cos", "pitch.sin", "velocity.x", "velocity.y", "velocity.z", "grounded"};
constexpr std::array<std::string_view, 6> actor_numbers{"present", "x",       "y",
                                                        "z",       "yaw.sin", "yaw.cos"};

float real(Fixed number) { return static_cast<float>(number.raw()) / Fixed::raw_one; }

/// Nothing says how large a game's numbers get. This is nearly linear for those below 8.
float squashed(float number) { return number / (std::abs(number) + 8); }

float* write_vector(Vec3 vector, float* out) {
  for (const Fixed part : {vector.x, vector.y, vector.z}) {
    *out++ = squashed(real(part));
  }
  return out;
}

/// The sine and the cosine.
std::pair<float, float> turn_of(Angle angle) {
  return angle == Angle{} ? std::pair(0.F, 1.F) : std::pair(real(sin(angle)), real(cos(angle)));
}

/// The actors that are worth a look: the game's own, its pawns, plain ones, and any props that
/// its level starts with.
std::vector<std::string> classes_of(const Simulation& sample) {
  const detail::Registry& registry = detail::Registry::of(sample.game());
  const std::vector<std::string> own = inspection::own_names(sample).classes;
  std::vector<std::string> names;
  for (const detail::ClassEntry& type : registry.classes) {
    if (type.actor && (type.id == registry.pawn_class || type.name == Actor::name ||
                       (type.name == Prop::name && !sample.world().actors<Prop>().empty()) ||
                       std::ranges::count(own, type.name) != 0)) {
      names.emplace_back(type.name);
    }
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace

DefaultObservation::DefaultObservation(const Simulation& sample, std::size_t nearest)
    : description_(sample.description()),
      tables_(description_),
      nearest_(nearest),
      tick_rate_(sample.game().tick_rate) {
  const std::vector<std::string> own = inspection::own_names(sample).components;
  for (std::size_t table = 0; table < description_.tables.size(); ++table) {
    const auto offer = [&](Components& components, Audience least) {
      if (Component component = component_of(description_, table, least);
          !component.features.empty()) {
        components.push_back(std::move(component));
      }
    };
    if (std::ranges::count(own, description_.tables[table].row.name) == 0) {
      continue;
    }
    if (description_.tables[table].scope == Scope::match) {
      offer(of_match_, Audience::everyone);
    } else {
      offer(of_self_, Audience::owner);
      offer(of_others_, Audience::everyone);
    }
  }
  add_names("match.", match_numbers, of_match_);
  add_names("self.", self_numbers, of_self_);
  for (const std::string& name : classes_of(sample)) {
    classes_.emplace_back(name);
    for (std::size_t rank = 0; rank < nearest; ++rank) {
      const std::size_t before = names_.size();
      add_names(name + '[' + std::to_string(rank) + "].", actor_numbers, of_others_);
      slot_size_ = names_.size() - before;
    }
  }
}

DefaultObservation::Component DefaultObservation::component_of(const Description& description,
                                                               std::size_t table, Audience least) {
  using enum Feature::Form;
  const Field& row = description.tables[table].row;
  Component component{table, packed_size(row)};
  for (const Leaf& leaf : leaves(row)) {
    const auto add = [&](Feature::Form form, const std::string& suffix = "", std::int64_t of = 0) {
      if (leaf.audience >= least && component.features.size() < most_features_of_a_component) {
        component.features.push_back({leaf, form, of});
        component.names.push_back(row.name + '.' + leaf.path + suffix);
      }
    };
    for (const Enumerator& named : leaf.field->enumerators) {
      add(choice, '=' + named.name, named.value);
    }
    if (leaf.kind == Kind::boolean || leaf.kind == Kind::entity) {
      add(flag);
    } else if (leaf.kind == Kind::angle) {
      add(sine, ".sin");
      add(cosine, ".cos");
    } else if (leaf.kind <= Kind::fixed && leaf.field->enumerators.empty()) {
      add(leaf.kind == Kind::fixed ? metres : count);
    }
  }
  return component;
}

void DefaultObservation::add_names(const std::string& prefix,
                                   std::span<const std::string_view> fixed,
                                   const Components& components) {
  for (const std::string_view name : fixed) {
    names_.push_back(prefix + std::string(name));
  }
  for (const Component& component : components) {
    for (const std::string& name : component.names) {
      names_.push_back(prefix + name);
    }
  }
}

template <class Sight>
float* DefaultObservation::write(const Sight& sight, const Components& components, EntityId entity,
                                 EntityId otherwise, float* out) {
  using enum Feature::Form;
  for (const Component& component : components) {
    const std::byte* row = sight.row(component.table, entity, component.row_size);
    if (row == nullptr && otherwise) {
      row = sight.row(component.table, otherwise, component.row_size);
    }
    for (std::size_t index = 0; row != nullptr && index < component.features.size(); ++index) {
      const auto& [leaf, form, wanted] = component.features[index];
      if (leaf.within && !is_in_use(leaf, row)) {
        continue;
      }
      const std::int64_t raw = read_leaf(leaf, row);
      if (form == metres || form == count) {
        out[index] = squashed(form == count ? static_cast<float>(raw) : real(Fixed::from_raw(raw)));
      } else if (form == flag || form == choice) {
        out[index] = (form == flag ? raw != 0 : raw == wanted) ? 1 : 0;
      } else {
        out[index] = real((form == sine ? sin : cos)(Angle::from_steps(raw)));
      }
    }
    out += component.features.size();
  }
  return out;
}

template <class Sight>
void DefaultObservation::find_actors(const Sight& sight, Memory& memory) const {
  const std::uint64_t revision = sight.entities_revision();
  if (revision != 0 && std::exchange(memory.entities_revision, revision) == revision) {
    return;
  }
  memory.actors.resize(classes_.size());
  for (std::vector<EntityId>& actors : memory.actors) {
    actors.clear();
  }
  sight.each_entity([&](EntityId id, const Entity& entity) {
    if (const auto type = std::ranges::find(classes_, entity.type); type != classes_.end()) {
      memory.actors[static_cast<std::size_t>(type - classes_.begin())].push_back(id);
    }
  });
}

template <class Sight>
void DefaultObservation::write_nearest(const Sight& sight, std::span<const EntityId> actors,
                                       EntityId self, const Transform& here, Memory& memory,
                                       float* out) const {
  memory.near.clear();
  for (const EntityId id : actors) {
    if (const std::optional<Transform> place = id == self ? std::nullopt : sight.place(id)) {
      const Vec3 line = place->position - here.position;
      const float x = real(line.x);
      const float y = real(line.y);
      const float z = real(line.z);
      memory.near.push_back({(x * x) + (y * y) + (z * z), id, {line, place->yaw - here.yaw}});
    }
  }
  const auto last =
      memory.near.begin() + static_cast<std::ptrdiff_t>(std::min(memory.near.size(), nearest_));
  if (memory.near.size() > 1) {
    std::partial_sort(memory.near.begin(), last, memory.near.end(), [](auto& a, auto& b) {
      return std::pair(a.distance, a.id.value) < std::pair(b.distance, b.id.value);
    });
  }
  const auto [sine, cosine] = turn_of(here.yaw);
  for (const auto& [distance, id, place] : std::span(memory.near.begin(), last)) {
    const float x = real(place.position.x);
    const float z = real(place.position.z);
    out[0] = 1;
    out[1] = squashed((x * cosine) - (z * sine));
    out[2] = squashed(real(place.position.y));
    out[3] = squashed((x * sine) + (z * cosine));
    std::tie(out[4], out[5]) = turn_of(place.yaw);
    out = write(sight, of_others_, id, {}, out + actor_numbers.size());
  }
}

template <class Sight>
void DefaultObservation::observe(const Sight& sight, Memory& memory,
                                 std::span<float> numbers) const {
  std::ranges::fill(numbers, 0.F);
  float* out = numbers.data();
  if (const auto match = sight.template find<MatchState>({}, tables_.match)) {
    const Tick left = std::max(match->deadline, sight.tick()) - sight.tick();
    out[0] = match->phase == Phase::playing ? 1 : 0;
    out[1] = squashed(static_cast<float>(left) / static_cast<float>(tick_rate_));
  }
  out = write(sight, of_match_, {}, {}, out + match_numbers.size());

  const ControllerId player = sight.player();
  ActorId pawn;
  if (player) {
    pawn = sight.template find<Controller>(player, tables_.controller)->pawn;
    out[0] = squashed(
        static_cast<float>(sight.template find<PlayerState>(player, tables_.player)->score));
  }
  const std::optional<Transform> here = pawn ? sight.place(pawn) : std::nullopt;
  if (here) {
    out[1] = 1;
    write_vector(here->position, out + 2);
    std::tie(out[5], out[6]) = turn_of(here->yaw);
    out[7] = turn_of(here->pitch).first;
    if (const auto character = sight.template find<Character>(pawn, tables_.character)) {
      *write_vector(character->velocity, out + 8) = character->grounded ? 1 : 0;
    }
  }
  out = write(sight, of_self_, pawn, player, out + self_numbers.size());

  find_actors(sight, memory);
  for (const std::vector<EntityId>& actors : memory.actors) {
    if (!actors.empty()) {
      write_nearest(sight, actors, pawn, here.value_or(Transform{}), memory, out);
    }
    out += nearest_ * slot_size_;
  }
}

template void DefaultObservation::observe(const ReplicaSight&, Memory&, std::span<float>) const;
template void DefaultObservation::observe(const MatchSight&, Memory&, std::span<float>) const;

}  // namespace reprise::training
