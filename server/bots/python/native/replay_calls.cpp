#include "api.hpp"
#include "calls.hpp"
#include "json/state_json.hpp"
#include "training/replay_columns.hpp"

namespace reprise::python {
namespace {

std::string summary_of(ReplayReader& reader) {
  const ReplaySummary summary = summarise(reader);
  const ReplayHeader& header = reader.header();
  std::string text;
  JsonWriter json(text);
  json.begin_object().field("game", header.game).field("seed", header.setup.seed);
  json.field("tick_rate", header.tick_rate).field("ticks", summary.ticks);
  json.field("status", name_of(summary.status)).key("settings").begin_object();
  for (const SettingValue& setting : header.setup.settings) {
    json.field(setting.name, setting.text);
  }
  json.end_object().key("result");
  if (summary.status == ReplayStatus::ok && !reader.ending()->fault) {
    write_result(json, reader.ending()->result);
  } else {
    json.null();
  }
  json.end_object();
  return text;
}

std::string describe(const training::Column& column) {
  std::vector<std::string> texts(column.texts.size());
  for (const auto& [text, number] : column.texts) {
    texts[number] = text;
  }
  std::string text;
  JsonWriter json(text);
  json.begin_object().field("name", column.name).field("type", column.type);
  json.field("width", column.width).key("texts").values(texts).end_object();
  return text;
}

using TakeColumn = void (*)(const char*, const void*, std::size_t);

/// The answer lists what of the recording this build could not compare.
std::string read_replay(const JsonValue& request, TakeColumn take) {
  const Source source = Source::file(request["path"].text());
  const std::string what = request["what"].text();
  training::Columns columns;
  std::string answer;
  if (what == "summary" || what == "inputs") {
    ReplayReader reader(source);
    if (what == "summary") {
      return summary_of(reader);
    }
    columns = training::input_columns(reader);
  } else {
    ReplayPlayer player(source, games());
    columns = what == "events"
                  ? training::event_columns(player, request["name"].text())
                  : training::state_columns(player, texts_in(request["fields"]),
                                            static_cast<Tick>(request["every"].integer()));
    JsonWriter(answer).values(player.comparison().left_out().missing);
  }
  for (training::Column& column : columns) {
    take(describe(column).c_str(), column.bytes.data(), column.bytes.size());
    column.bytes = Bytes();
  }
  return answer;
}

}  // namespace
}  // namespace reprise::python

const char* reprise_python_read_replay(const char* request, reprise::python::TakeColumn take) {
  return reprise::python::answering(
      [&] { return reprise::python::read_replay(reprise::JsonValue::parse(request), take); });
}
