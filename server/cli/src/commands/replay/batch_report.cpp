#include <algorithm>
#include <map>

#include "commands/replay/batch.hpp"
#include "commands/replay/replay_files.hpp"
#include "console/coverage_report.hpp"
#include "console/profile_report.hpp"
#include "console/terminal.hpp"
#include "console/text_table.hpp"
#include "io/quantities.hpp"

namespace reprise::cli {
namespace {

struct FieldGroup {
  std::string field;
  std::vector<std::string> paths;
};

/// The largest first.
std::vector<FieldGroup> groups_of(const std::vector<FileReport>& reports) {
  std::map<std::string, std::vector<std::string>> by_field;
  for (const FileReport& report : reports) {
    if (!report.first_field.empty()) {
      by_field[report.first_field].push_back(report.path);
    }
  }
  std::vector<FieldGroup> groups;
  groups.reserve(by_field.size());
  for (auto& [field, paths] : by_field) {
    groups.push_back({field, std::move(paths)});
  }
  std::sort(groups.begin(), groups.end(), [](const FieldGroup& a, const FieldGroup& b) {
    return std::pair(b.paths.size(), a.field) < std::pair(a.paths.size(), b.field);
  });
  return groups;
}

std::map<std::string, std::size_t> totals_of(const std::vector<FileReport>& reports) {
  std::map<std::string, std::size_t> totals;
  for (const FileReport& report : reports) {
    ++totals[report.label];
  }
  return totals;
}

std::vector<std::string> never_reached(const std::vector<FileReport>& reports) {
  Checkmarks states;
  for (const FileReport& report : reports) {
    merge(states, report.states);
  }
  return names_in(states, false);
}

Profile total_profile(const std::vector<FileReport>& reports) {
  Profile total;
  for (const FileReport& report : reports) {
    for (const Profile::Entry& entry : report.profile.entries()) {
      total.add(entry);
    }
  }
  return total;
}

std::uint64_t total_ticks(const std::vector<FileReport>& reports) {
  std::uint64_t ticks = 0;
  for (const FileReport& report : reports) {
    ticks += report.ticks;
  }
  return ticks;
}

std::string reports_as_json(const std::vector<FileReport>& reports, bool profile) {
  std::string text;
  JsonWriter json(text);
  json.begin_object().key("files").begin_array();
  for (const FileReport& report : reports) {
    json.begin_object().field("path", report.path).field("status", report.status_name());
    json.raw(report.json).end_object();
  }
  json.end_array().key("totals").begin_object();
  for (const std::string_view status :
       {"ok", "diverged", "crashed", "incomplete", "damaged", "incompatible", "failed"}) {
    json.field(status, std::ranges::count(reports, status, &FileReport::status_name));
  }
  json.end_object().key("groups").begin_array();
  for (const FieldGroup& group : groups_of(reports)) {
    json.begin_object().field("field", group.field).key("paths").begin_array();
    for (const std::string& path : group.paths) {
      json.value(path);
    }
    json.end_array().end_object();
  }
  json.end_array().key("changed_results").begin_array();
  for (const FileReport& report : reports) {
    if (!report.result_change.empty()) {
      json.value(report.path);
    }
  }
  json.end_array().key("never_reached").values(never_reached(reports));
  if (profile) {
    write_profile(json, total_profile(reports));
  }
  json.end_object();
  return text + '\n';
}

std::string file_lines(const FileReport& report, std::size_t label_width) {
  Style style = report.status == ReplayStatus::ok ? Style::green : Style::yellow;
  style = report.exit == Exit::success ? style : Style::red;
  return styled(style, report.label) + std::string(label_width + 2 - report.label.size(), ' ') +
         printable(report.path) + "  " + report.headline + '\n' + report.details;
}

std::string groups_as_text(const std::vector<FieldGroup>& groups) {
  constexpr std::size_t most_named = 3;
  TextTable table({">files", "first differing field", ""});
  for (const FieldGroup& group : groups) {
    std::string names;
    for (std::size_t i = 0; i < std::min(most_named, group.paths.size()); ++i) {
      names += (i == 0 ? "" : ", ") + printable(group.paths[i]);
    }
    table.add({with_commas(group.paths.size()), printable(group.field),
               names + (group.paths.size() > most_named ? ", ..." : "")});
  }
  return groups.empty() ? "" : '\n' + table.text("  ");
}

std::string summary_as_text(const std::vector<FileReport>& reports) {
  std::string totals;
  for (const auto& [label, count] : totals_of(reports)) {
    totals += (totals.empty() ? ": " : ", ") + with_commas(count) + ' ' + label;
  }
  std::string results;
  std::uint64_t unchecked = 0;
  for (const FileReport& report : reports) {
    unchecked += report.unchecked;
    if (!report.result_change.empty()) {
      results += "  " + printable(report.path) + ": " + report.result_change + '\n';
    }
  }
  const std::string doubt = unchecked == 0 ? "" : " (" + with_commas(unchecked) + " not compared)";
  return styled(Style::bold, counted(reports.size(), "replay") + ", " +
                                 counted(total_ticks(reports), "tick") + doubt + totals) +
         '\n' + groups_as_text(groups_of(reports)) +
         (results.empty() ? "" : "\nMatches whose result changed:\n" + results);
}

std::string reports_as_text(const std::vector<FileReport>& reports, bool quiet) {
  std::size_t label_width = 0;
  for (const FileReport& report : reports) {
    label_width = std::max(label_width, report.label.size());
  }
  std::string text;
  for (const FileReport& report : reports) {
    if (!quiet || report.status != ReplayStatus::ok) {
      text += file_lines(report, label_width);
    }
  }
  if (reports.size() != 1) {
    text += (text.empty() ? "" : "\n") + summary_as_text(reports);
  }
  for (const std::string& name : never_reached(reports)) {
    text += "Never reached: " + printable(name) + '\n';
  }
  return text;
}

}  // namespace

Exit print_reports(const std::vector<FileReport>& reports, const BatchOptions& options) {
  print(options.json ? reports_as_json(reports, options.profile)
                     : reports_as_text(reports, options.quiet));
  if (options.profile && !options.json) {
    print(profile_as_text(total_profile(reports), total_ticks(reports)));
  }
  Exit exit = Exit::success;
  for (const FileReport& report : reports) {
    exit = worse_exit(exit, report.exit);
  }
  return exit;
}

}  // namespace reprise::cli
