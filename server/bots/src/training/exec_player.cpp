#include "training/exec_player.hpp"

#include "json/state_json.hpp"
#include "replica/replica_tables.hpp"
#include "script/script.hpp"

namespace reprise::training {

ExecPlayer::ExecPlayer(const Training& training, const SpaceOptions& options)
    : ExecPlayer(training, Simulation(training.game, {}), options) {}

ExecPlayer::ExecPlayer(const Training& training, const Simulation& sample,
                       const SpaceOptions& options)
    : spaces_(training, sample, options),
      replica_(sample.description()),
      own_observe_(training.observe),
      held_(spaces_.actions.size()) {}

void ExecPlayer::observe(std::string_view line, std::span<float> numbers) {
  const JsonValue message = JsonValue::parse(line);
  for (std::size_t index = 0; index < replica_.image().tables.size(); ++index) {
    ReplicaWriter::table(replica_, index) = {};
  }
  ReplicaWriter::set_tick(replica_, static_cast<Tick>(message["tick"].integer()));
  read_components(message["match"], 0);
  for (const JsonValue& entity : message["entities"].items()) {
    const auto key = static_cast<std::uint32_t>(entity["id"].integer());
    add_row("Entity", key, JsonValue::parse(R"({"type":)" + entity["class"].dump() + '}'));
    read_components(entity["components"], key);
  }
  const auto seat = static_cast<SeatId>(message["seat"].integer());
  if (own_observe_) {
    std::ranges::fill(numbers, 0.F);
    own_observe_(replica_, seat, numbers);
  } else {
    spaces_.observation.observe(ReplicaSight(replica_, seat), memory_, numbers);
  }
}

void ExecPlayer::read_components(const JsonValue& components, std::uint32_t key) {
  for (const std::string& name : components.keys()) {
    add_row(name, key, components[name]);
  }
}

void ExecPlayer::add_row(std::string_view component, std::uint32_t key, const JsonValue& fields) {
  const Description& description = replica_.description();
  const TableDescription* described = find_table(description, component);
  if (described == nullptr) {
    return;  // The server is a newer build.
  }
  TableImage& table = ReplicaWriter::table(
      replica_, static_cast<std::size_t>(described - description.tables.data()));
  const std::size_t end = table.rows.size();
  table.keys.push_back(key);
  table.rows.resize(end + packed_size(described->row));
  read_packed(fields, described->row, table.rows.data() + end);
}

std::vector<std::string> ExecPlayer::act(std::span<const float> actions) {
  spaces_.actions.check(actions);
  std::vector<std::string> events;
  spaces_.actions.change(actions, held_, [&](const InputEvent& event) {
    events.push_back(format_event(event, spaces_.training->game.bindings));
  });
  return events;
}

}  // namespace reprise::training
