#include "helpers.hpp"

#include <stdexcept>

namespace reprise::test {

ProcessOptions auction_with(Arguments arguments) {
  arguments.insert(arguments.begin(), AUCTION_BINARY);
  return {.arguments = std::move(arguments)};
}

Outcome run_auction(Arguments arguments) { return run_program(auction_with(std::move(arguments))); }

Arguments operator+(Arguments first, const Arguments& more) {
  first.insert(first.end(), more.begin(), more.end());
  return first;
}

JsonValue standing_at(const JsonValue& result, int seat) {
  for (const JsonValue& standing : result["standings"].items()) {
    if (!standing["seat"].is_null() && standing["seat"].integer() == seat) {
      return standing;
    }
  }
  throw std::runtime_error("no seat " + std::to_string(seat) + " in " + result.dump());
}

JsonValue verified(const std::string& replay) {
  JsonValue report = run_reprise({"verify", replay, "--json"}).expect(0).json()["files"][0];
  REQUIRE(report["status"].text() == "ok");
  return report;
}

std::string inputs_of(const std::string& replay) {
  return run_reprise({"export", replay, "--what", "inputs"}).expect(0).output;
}

std::size_t occurrences(std::string_view text, std::string_view part) {
  std::size_t count = 0;
  for (std::size_t at = text.find(part); at != std::string_view::npos;
       at = text.find(part, at + part.size())) {
    ++count;
  }
  return count;
}

std::string shell_brain(const std::string& answer, const std::string& transcript) {
  const std::string loop =
      R"(n=0; while read -r line; do case $line in '{"type": "observe"'*) n=$((n+1)); )" + answer +
      ";; esac; done";
  return transcript.empty() ? "exec:" + loop : "exec:tee " + transcript + " | { " + loop + "; }";
}

std::string brain_that(const std::string& misdeed) {
  return shell_brain("echo last words >&2; if [ $n = 3 ]; then " + misdeed + "; else " +
                     answering() + "; fi");
}

std::string answering(const std::string& events) {
  return R"(echo '{"events": [)" + events + "]}'";
}

std::string python_brain() {
  return "exec:python3 " + shell_quoted(source_path("scripts/bots/hunter.py"));
}

}  // namespace reprise::test
