#include "viewer/event_lines.hpp"

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/locale/encoding_utf.hpp>
#include <locale>

#include "reprise/world.hpp"

namespace reprise::viewer {
namespace {

/// In lower case, and with a space for "=", as the page shows a field.
std::wstring as_searched(const std::string& text) {
  static const std::locale unicode("C.UTF-8");
  std::wstring letters = boost::locale::conv::utf_to_utf<wchar_t>(text);
  boost::to_lower(letters, unicode);
  std::ranges::replace(letters, L'=', L' ');
  return letters;
}

std::string player_of(const Run& run, std::uint32_t key) {
  const World& world = run.simulation()->world();
  const auto* possession = world.find<Possession>({key});
  if (const auto* player = world.find<PlayerState>(
          possession != nullptr ? EntityId(possession->controller) : EntityId{key})) {
    return std::string(player->name.view());
  }
  const auto last = run.names.find(key);
  return last == run.names.end() || world.alive({key}) ? "" : last->second;
}

}  // namespace

EventLine::EventLine(const Run& run, const EventView& event)
    : tick(run.state_tick()), name(run.description().events[event.type].name) {
  for (const Leaf& leaf : leaves(run.description().events[event.type])) {
    if (!is_in_use(leaf, event.packed.data())) {
      continue;
    }
    Part& part = parts.emplace_back(
        Part{leaf.path, format_leaf(run.description(), leaf, event.packed.data())});
    if (leaf.kind == Kind::entity) {
      part.entity = static_cast<std::uint32_t>(read_leaf(leaf, event.packed.data()));
      part.who = player_of(run, *part.entity);
    }
  }
}

bool EventLine::mentions(std::span<const std::string> words) const {
  std::string all = name;
  for (const Part& part : parts) {
    all += ' ' + part.path + '=' + (part.who.empty() ? part.text : part.who + " #" + part.text);
  }
  const std::wstring searched = as_searched(all);
  return std::ranges::all_of(words, [&](const std::string& word) {
    return searched.find(as_searched(word)) != std::wstring::npos;
  });
}

void EventLine::write(JsonWriter& json) const {
  json.begin_object().field("tick", tick).field("name", name).key("parts").begin_array();
  for (const Part& part : parts) {
    json.begin_object().field("path", part.path).field("text", part.text);
    if (part.entity) {
      json.field("entity", *part.entity).field("who", part.who);
    }
    json.end_object();
  }
  json.end_array().end_object();
}

}  // namespace reprise::viewer
