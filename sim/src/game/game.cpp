#include "reprise/game.hpp"

#include <algorithm>

#include "game/layout_cache.hpp"
#include "state/annotations.hpp"

namespace reprise {
namespace detail {

void Registry::add(const SettingInfo& setting) {
  if (setting.initial < setting.low || setting.initial > setting.high) {
    fail("the default of the setting " + in_quotes(setting.name) + " is outside its range");
  }
  const auto known = std::ranges::find(settings, setting.id, &SettingInfo::id);
  if (known == settings.end()) {
    settings.push_back(setting);
  } else if (known->name == setting.name) {
    *known = setting;
  } else {
    fail("the settings " + in_quotes(known->name) + " and " + in_quotes(setting.name) +
         " have one hash: rename one");
  }
}

void Registry::add(ComponentEntry component) {
  const auto known = std::ranges::find(components, component.type, &ComponentEntry::type);
  if (known == components.end()) {
    components.push_back(component);
  } else if (known->lifetime != component.lifetime) {
    fail(in_quotes(component.type->name) + " is declared as two kinds of state");
  }
}

void Registry::add(ClassEntry entry) {
  const auto known = std::ranges::find(classes, entry.id, &ClassEntry::id);
  if (known == classes.end()) {
    classes.push_back(std::move(entry));
  } else if (known->cpp_type == entry.cpp_type) {
    entry.step = std::move(known->step);
    entry.stepped = std::move(known->stepped);
    *known = std::move(entry);
  } else {
    fail("two classes are named " + in_quotes(entry.name) +
         ": give each its own `static constexpr std::string_view name`");
  }
}

void Registry::add(CacheEntry cache) {
  for (const CacheEntry& known : caches) {
    if (known.cpp_type == cache.cpp_type) {
      fail("the caches " + in_quotes(known.name) + " and " + in_quotes(cache.name) +
           " are of one type: give each a struct of its own");
    }
  }
  caches.push_back(std::move(cache));
}

void Registry::add(CommandEntry command) {
  const auto name_of = [](const CommandEntry& entry) { return entry.type->name; };
  const auto place = std::ranges::lower_bound(commands, name_of(command), {}, name_of);
  if (place != commands.end() && name_of(*place) == name_of(command)) {
    fail("the command " + in_quotes(name_of(command)) + " has two handlers");
  }
  commands.insert(place, std::move(command));
}

std::string_view former_class_name(std::string_view renames) {
  const std::vector<Renaming> listed = renamings_in(renames);
  if (listed.size() != 1) {
    fail("REPRISE_RENAMED takes one `NewName was OldName` for a class, not " + in_quotes(renames));
  }
  return listed.front().former_name;
}

const Registry& Registry::of(const Game& game) { return game.registry_; }

Registry& Registry::edit(Game& game) { return game.edit(); }

EventEntry& Registry::event(const RowType& type) {
  const auto known = std::ranges::find(events, &type, &EventEntry::type);
  return known != events.end() ? *known : events.emplace_back(EventEntry{&type, {}});
}

}  // namespace detail

namespace {

void add_condition(std::vector<detail::Condition>& conditions, detail::Condition condition) {
  if (condition.name.empty() || !condition.holds) {
    fail("a condition needs a name and a function");
  }
  if (std::ranges::count(conditions, condition.name, &detail::Condition::name) != 0) {
    fail("two conditions are named " + in_quotes(condition.name));
  }
  conditions.push_back(std::move(condition));
}

}  // namespace

Game::Game(std::string game_name, std::string game_summary)
    : name(std::move(game_name)), summary(std::move(game_summary)) {
  settings(seats_setting);
  add_class<Actor>().add_class<Box>().add_class<SpawnPoint>().mode<GameMode>();
}

Game::Game(const Game&) = default;
Game::Game(Game&&) noexcept = default;
Game& Game::operator=(const Game&) = default;
Game& Game::operator=(Game&&) noexcept = default;
Game::~Game() = default;

detail::Registry& Game::edit() {
  layouts_ = std::make_shared<detail::LayoutCache>();
  return registry_;
}

void Game::set_step(std::string_view pawn_class, std::function<void(World&, ActorId)> step,
                    std::vector<const detail::RowType*> owned) {
  const auto type = std::ranges::find(edit().classes, Name(pawn_class), &detail::ClassEntry::id);
  if (type == registry_.classes.end()) {
    fail("the class " + in_quotes(pawn_class) +
         " takes arguments: give them with Game::add_class, "
         "before its step");
  }
  for (const detail::RowType* component : owned) {
    const bool is_engines = component == &detail::row_type<Character>;
    for (const Field& field : component->describe().children) {
      if (field.audience == Audience::nobody && !is_engines) {
        fail("the step of " + in_quotes(pawn_class) + " cannot be predicted without " +
             std::string(component->name) + '.' + field.name +
             ": list it in REPRISE_REPLICATE or REPRISE_REPLICATE_TO_OWNER");
      }
    }
  }
  type->step = std::move(step);
  type->stepped = std::move(owned);
}

Game& Game::random_stream(RandomStream stream) {
  if (std::ranges::find(registry_.streams, stream.id, &RandomStream::id) ==
      registry_.streams.end()) {
    edit().streams.push_back(stream);
  }
  return *this;
}

Game& Game::system(std::function<void(World&)> system) {
  return this->system(std::to_string(edit().systems.size() + 1), std::move(system));
}

Game& Game::system(std::string system_name, std::function<void(World&)> system) {
  const auto* function = system.target<void (*)(World&)>();
  if (function != nullptr && *function == &move_characters) {
    edit().lists_movement = true;
  }
  edit().systems.push_back({std::move(system_name), std::move(system)});
  return *this;
}

Game& Game::always(std::string condition_name, std::function<bool(const World&)> holds) {
  add_condition(edit().always, {std::move(condition_name), std::move(holds)});
  return *this;
}

Game& Game::sometimes(std::string condition_name, std::function<bool(const World&)> holds) {
  add_condition(edit().sometimes, {std::move(condition_name), std::move(holds)});
  return *this;
}

Game& Game::level(std::string level_name, std::function<void(World&)> build) {
  if (std::ranges::find(registry_.levels, level_name, &detail::LevelEntry::name) !=
      registry_.levels.end()) {
    fail("two levels are named " + in_quotes(level_name));
  }
  edit().levels.push_back({std::move(level_name), std::move(build)});
  return *this;
}

Game& Game::level(Level level) {
  this->level(level.name, {});
  edit().levels.back().data = std::make_shared<const Level>(std::move(level));
  return *this;
}

}  // namespace reprise
