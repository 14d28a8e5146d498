#include "reprise/testing.hpp"

#include <algorithm>
#include <utility>

#include "game/conditions.hpp"
#include "game/user_text.hpp"
#include "state/command_text.hpp"
#include "text/words.hpp"
#include "world/engine.hpp"

namespace reprise {

TestMatch::TestMatch(Game game, const MatchSetup& setup)
    : game_(std::make_unique<const Game>(std::move(game))),
      simulation_(*game_, setup),
      reached_(std::make_shared<detail::ReachedStates>(*game_)) {}

ControllerId TestMatch::join(SeatId seat, std::string_view name) { return join_as(seat, name, ""); }

ControllerId TestMatch::join_as(SeatId seat, std::string_view name, std::string_view user) {
  send({SeatChange::Verb::join, seat, std::string(name)});
  if (!user.empty()) {
    send({SeatChange::Verb::user, seat, spell_user(read_user(user))});
  }
  step();
  ControllerId first;
  world().each<const Controller>([&](ControllerId id, const Controller& controller) {
    first = !first && controller.seat == seat ? id : first;
  });
  return first;
}

TestMatch& TestMatch::down(SeatId seat, std::string_view control) {
  return send(seat, InputEvent::down(reprise::control(control)));
}

TestMatch& TestMatch::up(SeatId seat, std::string_view control) {
  return send(seat, InputEvent::up(reprise::control(control)));
}

TestMatch& TestMatch::tap(SeatId seat, std::string_view control) {
  return down(seat, control).up(seat, control);
}

TestMatch& TestMatch::send(SeatId seat, const InputEvent& event) {
  next_.events.push_back({seat, event});
  return *this;
}

TestMatch& TestMatch::send(const SeatChange& change) {
  next_.changes.push_back(change);
  return *this;
}

TestMatch& TestMatch::send_command(SeatId seat, std::string_view text) {
  return send({SeatChange::Verb::send, seat, checked_command(simulation_.description(), text)});
}

TestMatch& TestMatch::step(int ticks) {
  const auto keep = [this](const EventView& event) {
    const std::size_t offset = packed_events_.size();
    packed_events_.insert(packed_events_.end(), event.packed.begin(), event.packed.end());
    return offset;
  };
  events_.clear();
  sent_events_.clear();
  packed_events_.clear();
  for (int i = 0; i < ticks; ++i) {
    simulation_.step(std::exchange(next_, {}));
    for (const EventView& event : simulation_.events()) {
      events_.push_back({event.type, keep(event)});
    }
    for (const SentEvent& sent : inspection::sent_events(simulation_)) {
      sent_events_.push_back(
          {sent.event.type, keep(sent.event), sent.to_all, {sent.seats.begin(), sent.seats.end()}});
    }
    reached_->look_at(world());
    detail::engine_of(simulation_).require_invariants();
  }
  return *this;
}

TestMatch& TestMatch::step(Delay time) { return step(static_cast<int>(world().ticks_in(time))); }

bool TestMatch::reached(std::string_view condition_name) const {
  const std::vector<detail::Condition>& declared = detail::Registry::of(*game_).sometimes;
  std::vector<std::string_view> names(declared.size());
  std::ranges::transform(declared, names.begin(), &detail::Condition::name);
  if (std::ranges::count(names, condition_name) == 0) {
    fail(unknown_word("`sometimes` condition", condition_name, names));
  }
  return reached_->by_name()[std::string(condition_name)];
}

std::vector<const std::byte*> TestMatch::kept_events(const detail::RowType& type,
                                                     std::optional<SeatId> seat) const {
  std::vector<const std::byte*> found;
  for (const KeptEvent& event : seat ? sent_events_ : events_) {
    if (simulation_.description().events[event.type].name == type.name &&
        (!seat || event.to_all || std::ranges::count(event.seats, *seat) != 0)) {
      found.push_back(packed_events_.data() + event.offset);
    }
  }
  return found;
}

bool TestMatch::sees_row(SeatId seat, EntityId entity, const detail::RowType& type) const {
  const Description& description = simulation_.description();
  const TableDescription* table = find_table(description, type.name);
  if (table == nullptr) {
    fail("the state " + in_quotes(type.name) + " is not declared, so no seat could see it");
  }
  const auto index = static_cast<std::size_t>(table - description.tables.data());
  const Audience least =
      inspection::owner(simulation_, entity) == seat ? Audience::owner : Audience::everyone;
  const auto is_sent = [least](const Field& field) { return field.audience >= least; };
  return std::ranges::count(inspection::table(simulation_, index).keys, entity.value) != 0 &&
         std::ranges::any_of(table->row.children, is_sent) &&
         inspection::visible(simulation_, seat, entity, index);
}

}  // namespace reprise
