#include "world/keyframe_check.hpp"

#include <algorithm>

#include "world/engine.hpp"

namespace reprise::detail {
namespace {

void require(bool holds, std::string_view otherwise) {
  if (!holds) {
    reject("a keyframe holds a state that no match could reach: " + std::string(otherwise));
  }
}

bool key_fits(const Engine& engine, const Column& column, std::uint32_t row) {
  const std::uint32_t key = column.key(row);
  switch (column.scope) {
    case Scope::entity:
      return engine.entities.find(key) != nullptr;
    case Scope::seat:
      return key < engine.seat_actions.size() && engine.taken_seats.find(key) != nullptr &&
             engine.held_controls.find(key) != nullptr;
    case Scope::timer:
      return key <= engine.clock[0].last_timer && engine.timers.find(key) != nullptr;
    default:
      return key == row;
  }
}

void check_controller(const Engine& engine, const ClassEntry& type, std::uint32_t key,
                      std::uint32_t row) {
  require(row < engine.controllers.size() && engine.controllers.key(row) == key &&
              engine.steers.key(row) == key && engine.transforms.find(key) == nullptr &&
              engine.colliders.find(key) == nullptr,
          "a controller has the wrong components");
  const Controller& controller = engine.controllers[row];
  require(type.ai ? engine.autopilots.find(key) != nullptr : controller.seat < engine.seat_count,
          "a controller has no seat and no AI");
  require(engine.registry.ai_class || type.ai || engine.autopilots.find(key) == nullptr,
          "an AI stands in, in a game that has none");
  const std::uint32_t pawn = controller.pawn.value;
  const Possession* possession = engine.possessions.find(pawn);
  require(pawn == 0 ||
              (possession != nullptr && possession->controller.value == key &&
               engine.intents.find(pawn) != nullptr && engine.transforms.find(pawn) != nullptr),
          "a controller's pawn is not possessed by it");
}

void check_entities(const Engine& engine) {
  require(engine.steers.size() == engine.controllers.size(), "a controller has no aim");
  std::uint32_t controllers = 0;
  std::uint32_t last = 0;
  for (std::uint32_t row = 0; row < engine.entities.size(); ++row) {
    const std::uint32_t key = engine.entities.key(row);
    require(key > std::exchange(last, key), "entities are out of order");
    const ClassEntry* type = engine.find_class(engine.entities[row].type);
    require(type != nullptr, "an entity is of a class that this game lacks");
    if (type->actor) {
      require(engine.transforms.find(key) != nullptr, "an actor has no place");
    } else {
      check_controller(engine, *type, key, controllers++);
    }
  }
  require(controllers == engine.controllers.size(), "an actor is a controller");
  require(last <= engine.clock[0].last_entity && engine.clock[0].last_entity < UINT32_MAX,
          "an entity's id has not been given out");
  for (std::uint32_t row = 0; row < engine.possessions.size(); ++row) {
    const ControllerId holder = engine.possessions[row].controller;
    const Controller* controller = engine.controllers.find(holder.value);
    require(
        !holder || (controller != nullptr && controller->pawn.value == engine.possessions.key(row)),
        "a pawn's controller does not possess it");
  }
}

}  // namespace

void check_keyframe(const Engine& engine) {
  for (const Column& column : engine.columns) {
    require(column.scope != Scope::match || column.size() == 1, column.name + " is missing");
  }
  for (const Column& column : engine.columns) {
    for (std::uint32_t row = 0; row < column.size(); ++row) {
      if (!key_fits(engine, column, row)) {
        require(false, column.name + " has a row for nobody");
      }
    }
  }
  require(engine.match[0].phase <= Phase::over, "the phase is unknown");
  require(engine.find_level(engine.match[0].level) != nullptr, "the level is unknown");
  check_entities(engine);
  for (std::uint32_t row = 0; row < engine.held_actions.size(); ++row) {
    // An action that this build's table lacks could never be let go, and would take another's room.
    require(engine.held_actions[row].entries.size() <= engine.game.bindings.actions().size(),
            "a seat holds more actions than there are");
  }
}

}  // namespace reprise::detail
