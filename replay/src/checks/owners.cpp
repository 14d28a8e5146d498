#include "checks/owners.hpp"

#include "text/utf8.hpp"

namespace reprise {
namespace {

std::string labelled(const std::string& noun, std::uint32_t key, const std::string& kind) {
  return noun + ' ' + std::to_string(key) + (kind.empty() ? "" : " (" + printable(kind) + ')');
}

}  // namespace

Owners::Owners(const StateView& state)
    : entities_(state, "Entity"),
      timers_(tables_in(state, Scope::timer)),
      players_(players_of(state)) {}

bool Owners::has(Scope scope, std::uint32_t key) const {
  return scope == Scope::timer ? !event_of(key).empty() : entities_.find(key).has_value();
}

std::string Owners::of(Scope scope, std::uint32_t key) const {
  switch (scope) {
    case Scope::entity:
      return entity(key);
    case Scope::seat:
      return "seat " + std::to_string(key);
    case Scope::timer:
      return labelled("timer", key, event_of(key));
    case Scope::pair:
      return "row " + std::to_string(key);
    case Scope::match:
      break;
  }
  return "the match";
}

std::string Owners::entity(std::uint32_t key) const {
  std::string kind = entities_.text(key, "type");
  for (const PlayerSummary& player : players_) {
    if (player.pawn.value == key || player.controller.value == key) {
      kind += " of " + player.name;
    }
  }
  return labelled("entity", key, kind);
}

// A timer's event lies in a table that is named for it.
std::string Owners::event_of(std::uint32_t timer) const {
  constexpr std::string_view prefix = "timer:";
  for (const TableRows& table : timers_) {
    if (const std::string& name = table.description()->row.name;
        name.starts_with(prefix) && table.find(timer)) {
      return name.substr(prefix.size());
    }
  }
  return {};
}

}  // namespace reprise
