#include "commands/replay/explanation.hpp"

#include <algorithm>

#include "console/coverage_report.hpp"
#include "console/text_table.hpp"
#include "io/quantities.hpp"
#include "process/child_process.hpp"
#include "text/utf8.hpp"

namespace reprise::cli {
namespace {

std::size_t winner_count(const MatchResult& result) {
  return static_cast<std::size_t>(std::ranges::count(result.standings, true, &Standing::won));
}

/// "Ada, Bob and Cy"
std::string winners_of(const MatchResult& result) {
  constexpr std::size_t most_named = 4;
  const std::size_t all = winner_count(result);
  std::string names;
  for (std::size_t count = 0; const Standing& standing : result.standings) {
    if (standing.won && ++count <= most_named) {
      const char* const joint = count == all ? " and " : ", ";
      names += (count == 1 ? "" : joint) + printable(standing.name);
    }
  }
  if (all > most_named) {
    names += " and " + std::to_string(all - most_named) + " more";
  }
  return all == 0 ? "nobody" : names;
}

bool winner_changed(const MatchResult& before, const MatchResult& after) {
  const auto winners = [](const MatchResult& result) {
    std::vector<std::pair<std::uint32_t, std::string>> found;
    for (const Standing& standing : result.standings) {
      if (standing.won) {
        found.emplace_back(standing.index, standing.name);
      }
    }
    std::sort(found.begin(), found.end());
    return found;
  };
  return winners(before) != winners(after);
}

std::string evidence_heading(const Verdict& verdict) {
  const std::string tick = "tick " + std::to_string(verdict.fields_tick);
  switch (verdict.evidence) {
    case Evidence::none:
      return "No keyframe shows which fields differ: use --against OLD_BINARY, or record with "
             "--trace.";
    case Evidence::trace:
      return "Fields at " + tick + ", from the trace:";
    case Evidence::other_build:
      return "Fields at " + tick + ", from the other build:";
    case Evidence::recorded_setup:
      return "Fields at " + tick + ", from a rerun as recorded:";
    case Evidence::first_run:
      return "Fields that expose hidden state at " + tick + ':';
    case Evidence::keyframe:
      break;
  }
  if (verdict.between) {
    return "Fields at " + tick +
           ", from its keyframe (for the very tick, use --against OLD_BINARY or record with "
           "--trace):";
  }
  if (verdict.fields_tick == verdict.tick) {
    return "Fields at " + tick + ", from its keyframe:";
  }
  return "Fields at " + tick + ", the next keyframe that differs (for those of tick " +
         std::to_string(*verdict.tick) + ", use --against OLD_BINARY or record with --trace):";
}

std::string advice_on_ignoring(const Verdict& verdict) {
  std::string options;
  for (const std::string& name : verdict.worth_ignoring) {
    options += (options.empty() ? "--ignore " : " --ignore ") + shell_quoted(name);
  }
  if (!options.empty()) {
    return "  If you meant that change, " + printable(options) +
           " shows whether anything else plays differently.\n";
  }
  return verdict.status == ReplayStatus::diverged && verdict.tick == 0U &&
                 verdict.evidence != Evidence::first_run
             ? "  If you meant to change one of these, --ignore COMPONENT.FIELD sees past it.\n"
             : "";
}

std::string_view evidence_name(Evidence evidence) {
  constexpr std::array<std::string_view, 6> names{"none",    "keyframe", "trace",
                                                  "against", "rerun",    "check"};
  return names.at(static_cast<std::size_t>(evidence));
}

}  // namespace

std::string field_name(const FieldDifference& field) {
  return field.component + (field.field.starts_with('(') ? ' ' : '.') + field.field;
}

std::string fields_table(const StateDifference& difference, std::string_view expected,
                         std::string_view actual, std::string_view indent) {
  constexpr std::size_t most_shown = 10;
  const std::size_t shown = std::min(most_shown, difference.fields.size());
  TextTable table({"of", "field", std::string(expected), std::string(actual)});
  for (const FieldDifference& field : std::span(difference.fields).first(shown)) {
    table.add({printable(field.owner), printable(field_name(field)), printable(field.expected),
               printable(field.actual)});
  }
  std::string text = table.text(indent);
  if (difference.total > shown) {
    text += std::string(indent) + "and " + with_commas(difference.total - shown) + " more\n";
  }
  return text;
}

std::string result_change(const MatchResult& before, const MatchResult& after) {
  constexpr int most_scores = 4;
  const bool several = winner_count(before) > 1;
  std::string text;
  if (winner_changed(before, after)) {
    text = (several ? "the winners were " : "the winner was ") + winners_of(before) + ", now " +
           winners_of(after);
  } else {
    text = (several ? "the same winners (" : "the same winner (") + winners_of(after) + ')';
  }
  if (before.finished != after.finished) {
    text += after.finished ? "; it now finishes" : "; it no longer finishes";
  }
  int scores = 0;
  for (const Standing& old : before.standings) {
    const auto now = std::find_if(after.standings.begin(), after.standings.end(),
                                  [&](const Standing& other) { return other.index == old.index; });
    if (now == after.standings.end() || now->score == old.score) {
      continue;
    }
    if (++scores > most_scores) {
      return text + "; and more";
    }
    text += "; " + printable(old.name) + " scored " + std::to_string(old.score) + ", now " +
            std::to_string(now->score);
  }
  return text;
}

std::string explain(const Verdict& verdict) {
  std::string text;
  if (!verdict.inputs.empty()) {
    text += "  Input up to tick " + std::to_string(*verdict.tick) + ":\n";
  }
  for (const std::string& line : verdict.inputs) {
    text += "    " + printable(line) + '\n';
  }
  if (verdict.status == ReplayStatus::diverged) {
    text += "  " + evidence_heading(verdict) + '\n';
  }
  if (verdict.evidence == Evidence::first_run) {
    text += fields_table(verdict.difference, "first run", "second run", "    ");
  } else if (verdict.evidence != Evidence::none) {
    text += fields_table(verdict.difference, "expected", "actual", "    ");
  }
  if (verdict.recorded_result) {
    text +=
        "  The result changed: " + result_change(*verdict.recorded_result, *verdict.actual_result) +
        '\n';
  }
  for (const std::string& sentence : not_compared(verdict.coverage)) {
    text += "  " + sentence + '\n';
  }
  const LeftOut& left_out = verdict.coverage.left_out;
  if (verdict.status == ReplayStatus::ok && verdict.coverage.unchecked != 0 &&
      !(left_out.missing.empty() && left_out.ignored.empty())) {
    text +=
        "  A difference may hide in those ticks: `verify --against OLD_BINARY` compares them.\n";
  }
  if (!left_out.missing.empty() && !left_out.added.empty()) {
    text += "  If a field was renamed, REPRISE_RENAMED has it compared again.\n";
  }
  return text + advice_on_ignoring(verdict);
}

void write_verdict(JsonWriter& json, const Verdict& verdict) {
  json.field("ticks", verdict.ticks);
  json.field("hash", verdict.hash == 0 ? std::nullopt : std::optional(hash_text(verdict.hash)));
  if (!verdict.message.empty()) {
    json.field("message", verdict.message);
  }
  if (verdict.tick) {
    json.field("tick", *verdict.tick).key("inputs").values(verdict.inputs);
  }
  if (verdict.between) {
    json.key("between").begin_array().value(verdict.between->first);
    json.value(verdict.between->last).end_array();
  }
  write_coverage(json, verdict.coverage);
  if (!verdict.states.empty()) {
    json.key("reached").values(names_in(verdict.states, true));
  }
  if (verdict.status == ReplayStatus::diverged) {
    const bool found = verdict.evidence != Evidence::none;
    write_fields(json.key("fields"), verdict.difference.fields);
    json.field("fields_total", verdict.difference.total)
        .field("fields_tick", found ? std::optional(verdict.fields_tick) : std::nullopt)
        .field("fields_from", evidence_name(verdict.evidence));
    json.key("suggested_ignores").values(verdict.worth_ignoring);
  }
  if (verdict.status == ReplayStatus::diverged || verdict.recorded_result) {
    json.field("result_changed", verdict.recorded_result.has_value());
  }
  if (verdict.recorded_result) {
    json.field("winner_changed", winner_changed(*verdict.recorded_result, *verdict.actual_result));
    write_result(json.key("recorded_result"), *verdict.recorded_result);
    write_result(json.key("result"), *verdict.actual_result);
  }
}

}  // namespace reprise::cli
