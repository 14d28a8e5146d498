#include "options/brain_options.hpp"

#include "console/log.hpp"
#include "json/json_writer.hpp"
#include "options/command.hpp"

namespace reprise::cli {

void declare_brain_options(Command& command, BotOptions& options) {
  command.option("--deadline SECONDS", options.deadline, "An exec brain forfeits if it is slower")
      .range(0.001, 86'400);
  command.flag("--show-stderr", options.show_errors,
               "Show an exec brain's standard error as it comes, and not only if it forfeits");
  command.notes = "Brains (`games` also lists any that this program adds):";
  for (BrainType& type : all_brains({})) {
    type.name.resize(8, ' ');
    command.notes += "\n  " + type.name + type.summary;
  }
}

void declare_decide_every(Command& command, BotOptions& options) {
  command.option("--decide-every N", options.decide_every, "Ask the brains once in so many ticks")
      .range(1, 3600);
}

void show_forfeit(const Forfeit& forfeit, const std::string& where) {
  report_error(where + forfeit.explanation(), {{"seat", forfeit.seat}, {"tick", forfeit.tick}});
}

void write_forfeit_members(JsonWriter& json, const Forfeit& forfeit) {
  json.field("name", forfeit.player).field("seat", forfeit.seat).field("tick", forfeit.tick);
  json.field("reason", forfeit.reason).field("stderr", forfeit.errors);
}

void write_forfeits(JsonWriter& json, std::span<const Forfeit> forfeits) {
  json.begin_array();
  for (const Forfeit& forfeit : forfeits) {
    write_forfeit_members(json.begin_object(), forfeit);
    json.end_object();
  }
  json.end_array();
}

}  // namespace reprise::cli
