#include "commands/replay/junit.hpp"

#include <algorithm>

#include "io/quantities.hpp"
#include "text/utf8.hpp"

namespace reprise::cli {
namespace {

std::string xml_line(std::string_view text) {
  std::string safe = printable(text);
  for (const std::string_view forbidden : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"}) {
    for (std::size_t at = 0; (at = safe.find(forbidden, at)) != std::string::npos;) {
      safe.replace(at, forbidden.size(), "\uFFFD");
    }
  }
  std::string out;
  for (const char letter : safe) {
    constexpr std::string_view special = "&<>\"";
    constexpr std::array<std::string_view, 4> entities{"&amp;", "&lt;", "&gt;", "&quot;"};
    const std::size_t index = special.find(letter);
    out += index == std::string_view::npos ? std::string_view(&letter, 1) : entities[index];
  }
  return out;
}

/// Without the styles that the lines have when they are made for a terminal.
std::string xml_lines(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of("\n\x1B"), text.size());
    out += xml_line(text.substr(0, end));
    const bool style = end < text.size() && text[end] != '\n';
    out += style ? "" : "\n";
    text.remove_prefix(std::min(style ? text.find('m', end) : end, text.size() - 1) + 1);
  }
  return out;
}

std::string test_case(const FileReport& report) {
  const std::string open = "    <testcase classname=\"replays\" name=\"" + xml_line(report.path) +
                           "\" time=\"" + with_decimals(report.seconds, 3) + '"';
  if (report.exit == Exit::success) {
    return report.details.empty() ? open + "/>\n"
                                  : open + ">\n      <system-out>" + xml_lines(report.details) +
                                        "</system-out>\n    </testcase>\n";
  }
  const std::string element = report.exit == Exit::check_failed ? "failure" : "error";
  return open + ">\n      <" + element + " type=\"" + report.label + "\" message=\"" +
         xml_line(report.label + ' ' + report.headline) + "\">" + xml_lines(report.details) + "</" +
         element + ">\n    </testcase>\n";
}

}  // namespace

std::string junit_report(const std::vector<FileReport>& reports) {
  std::string cases;
  std::size_t failures = 0;
  std::size_t errors = 0;
  double seconds = 0;
  for (const FileReport& report : reports) {
    cases += test_case(report);
    failures += report.exit == Exit::check_failed ? 1 : 0;
    errors += report.exit != Exit::check_failed && report.exit != Exit::success ? 1 : 0;
    seconds += report.seconds;
  }
  const std::string counts = " tests=\"" + std::to_string(reports.size()) + "\" failures=\"" +
                             std::to_string(failures) + "\" errors=\"" + std::to_string(errors) +
                             "\" time=\"" + with_decimals(seconds, 3) + '"';
  return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites" + counts +
         ">\n  <testsuite name=\"replays\"" + counts + ">\n" + cases +
         "  </testsuite>\n</testsuites>\n";
}

}  // namespace reprise::cli
