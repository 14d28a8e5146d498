#include "console/coverage_report.hpp"

#include "console/log.hpp"
#include "io/quantities.hpp"
#include "text/utf8.hpp"

namespace reprise::cli {
namespace {

std::string gaps_text(const Coverage& coverage) {
  constexpr std::size_t most_shown = 4;
  std::string text;
  for (std::size_t shown = 0; const auto [first, last] : coverage.gaps) {
    if (++shown > most_shown) {
      return text + ", and more";
    }
    text += (text.empty() ? "" : ", ") + std::to_string(first) +
            (first == last ? "" : " to " + std::to_string(last));
  }
  return text;
}

}  // namespace

std::vector<std::string> not_compared(const Coverage& coverage, const SideWords& sides) {
  std::string fields;
  const auto add = [&](const std::vector<std::string>& names, std::string_view why) {
    if (!names.empty()) {
      fields.append(fields.empty() ? "" : "; ").append(printable(listed(names)));
      fields.append(" (").append(why).append(")");
    }
  };
  add(coverage.left_out.ignored, "ignored");
  add(coverage.left_out.missing, sides.missing);
  add(coverage.left_out.added, sides.added);
  std::vector<std::string> sentences;
  if (!fields.empty()) {
    sentences.push_back("Fields not compared: " + fields + '.');
  }
  if (coverage.unchecked != 0) {
    sentences.push_back("Ticks not compared: " + with_commas(coverage.unchecked) + " (" +
                        gaps_text(coverage) + ").");
  }
  return sentences;
}

void warn_if_partly_compared(const std::string& path, const std::vector<std::string>& missing) {
  if (!missing.empty()) {
    log_warning(
        "this build lacks some of what was recorded, so a difference may show only at the "
        "next keyframe",
        {{"replay", path}, {"not_compared", listed(missing)}});
  }
}

void write_coverage(JsonWriter& json, const Coverage& coverage) {
  json.key("compared").begin_object().field("ticks", coverage.compared);
  json.field("unchecked_ticks", coverage.unchecked).key("unchecked").begin_array();
  for (const auto [first, last] : coverage.gaps) {
    json.begin_array().value(first).value(last).end_array();
  }
  json.end_array().key("ignored").values(coverage.left_out.ignored);
  json.key("missing").values(coverage.left_out.missing);
  json.key("added").values(coverage.left_out.added);
  json.end_object();
}

}  // namespace reprise::cli
