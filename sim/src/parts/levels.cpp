#include "parts/levels.hpp"

#include <algorithm>

#include "state/hash.hpp"
#include "text/words.hpp"

namespace reprise::detail {
namespace {

std::string needs_rules_for_map(std::string_view level) {
  return "the level " + in_quotes(level) + " has a map, which needs engine rules 2 or later";
}

}  // namespace

Levels::Levels(World& world, Store& store, const MatchConfig& config, const Layout& layout,
               Entities& entities, Space& space, Meshes& meshes, Actors& actors, EventLog& events)
    : world_(world),
      store_(store),
      config_(config),
      entities_(entities),
      space_(space),
      meshes_(meshes),
      actors_(actors),
      events_(events),
      clock_(store.rows<Clock>()),
      match_(store.rows<MatchState>()) {
  const Registry& registry = config.registry();
  file_plans_.reserve(config.setup().levels.size());
  for (const Level& level : config.setup().levels) {
    file_plans_.push_back(plan_level(level, registry.classes, layout.tables));
    if (level.map && store.find(row_type<OpenMap>) == nullptr) {
      reject(level.source + ": " + needs_rules_for_map(level.name));
    }
    if (find(Name(level.name)) != nullptr) {
      reject(level.source + ": there is already a level named " + in_quotes(level.name));
    }
    levels_.push_back({level.name, &file_plans_.back()});
  }
  rotation_ = levels_.empty() ? std::max<std::size_t>(registry.levels.size(), 1) : levels_.size();
  for (std::size_t i = 0; i < registry.levels.size(); ++i) {
    // A file of the same name, such as an edited copy, stands in for the game's own.
    if (const LevelEntry& level = registry.levels[i]; find(Name(level.name)) == nullptr) {
      levels_.push_back({level.name, level.data ? &layout.level_plans[i] : nullptr, level.build});
    }
  }
  if (levels_.empty()) {
    levels_.push_back({std::string(empty_level), nullptr, [](World& /*world*/) {}});
  }
}

void Levels::set_phase(Phase phase) {
  const MatchState before = state();
  if (phase != before.phase) {
    match_.edit_row(0) = {phase, before.level, clock_[0].tick, 0};
    events_.emit(PhaseChanged{phase, before.phase});
  }
}

void Levels::request(std::string_view name) {
  const Entry* level = find(Name(name));
  if (level == nullptr) {
    std::vector<std::string_view> names;
    names.reserve(levels_.size());
    for (const Entry& known : levels_) {
      names.emplace_back(known.name);
    }
    fail(unknown_word("level", name, names));
  }
  requested_ = static_cast<std::size_t>(level - levels_.data());
}

void Levels::request_next() {
  const auto next = static_cast<std::size_t>(find(state().level) - levels_.data()) + 1;
  requested_ = next < rotation_ ? next : 0;
}

void Levels::build(std::size_t level) {
  assert(level < levels_.size());
  const Entry& entry = levels_[level];
  set_phase(Phase::waiting);
  match_.edit_row(0) = {Phase::waiting, entry.id, clock_[0].tick, 0};
  events_.emit(WorldOpened{entry.id});

  actors_.start_building();
  if (entry.plan != nullptr) {
    build_planned(*entry.plan);
  } else {
    entry.build(world_);
  }
  actors_.finish_building();
}

void Levels::build_planned(const LevelPlan& plan) {
  if (plan.map &&
      !meshes_.open_map(*plan.map, actors_.construct(*config_.find_class(Name(Actor::name)), {}))) {
    reject(needs_rules_for_map(open_name()));
  }
  std::vector<std::byte> packed;
  for (const auto& [type, patches] : plan.actors) {
    const ActorId actor = actors_.construct(config_.registry().classes[type], {});
    for (const LevelPlan::Patch& patch : patches) {
      Column& column = store_.columns()[patch.table];
      patch.apply(column.type(), column.write(entities_.row_for(column, actor)), packed);
    }
    space_.place(actor);
  }
}

const Levels::Entry* Levels::find(Name level) const {
  const auto found = std::ranges::find(levels_, level, &Entry::id);
  return found == levels_.end() ? nullptr : &*found;
}

std::uint64_t Levels::fingerprint() const {
  Fingerprint all;
  for (const Entry& level : levels_) {
    all.add(level.name).add(level.plan == nullptr ? 0 : level.plan->fingerprint);
  }
  return all.add(rotation_).value();
}

void Levels::check_state(const Require& require) const {
  require(state().phase <= Phase::over, "the phase is unknown");
  require(find(state().level) != nullptr, "the level is unknown");
}

}  // namespace reprise::detail
