#include "console/profile_report.hpp"

#include <algorithm>

#include "console/text_table.hpp"
#include "io/quantities.hpp"
#include "text/utf8.hpp"

namespace reprise::cli {
namespace {

double seconds_of(const Profile::Entry& entry) {
  return std::chrono::duration<double>(entry.time).count();
}

}  // namespace

std::string profile_as_text(const Profile& profile, std::uint64_t ticks) {
  std::vector<Profile::Entry> entries = profile.entries();
  std::ranges::sort(entries, std::greater(), &Profile::Entry::time);
  Profile::Entry all{{}, "all"};
  for (const Profile::Entry& entry : entries) {
    all.time += entry.time;
  }
  entries.push_back(all);

  TextTable table({"phase", ">ms", ">ns a tick", ">share"});
  for (const Profile::Entry& entry : entries) {
    const auto nanoseconds = static_cast<std::uint64_t>(entry.time.count());
    table.add({printable(entry.game.empty() ? entry.name : entry.game + " system " + entry.name),
               with_decimals(1000 * seconds_of(entry), 1),
               with_commas(nanoseconds / std::max<std::uint64_t>(ticks, 1)),
               with_decimals(100 * seconds_of(entry) / std::max(seconds_of(all), 1e-9), 1) + '%'});
  }
  return '\n' + table.text();
}

void write_profile(JsonWriter& json, const Profile& profile) {
  json.key("profile").begin_array();
  for (const Profile::Entry& entry : profile.entries()) {
    json.begin_object();
    if (entry.game.empty()) {
      json.field("phase", entry.name);
    } else {
      json.field("game", entry.game).field("system", entry.name);
    }
    json.field("seconds", seconds_of(entry)).end_object();
  }
  json.end_array();
}

}  // namespace reprise::cli
