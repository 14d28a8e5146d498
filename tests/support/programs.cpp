#include "support/programs.hpp"

#include <algorithm>
#include <csignal>
#include <sstream>
#include <stdexcept>
#include <thread>

#include "support/temp_folder.hpp"

namespace reprise {

std::ostream& operator<<(std::ostream& stream, const JsonValue& value) {
  return stream << value.dump();
}

namespace test {
namespace {

std::string transcript(std::string_view output, std::string_view errors) {
  const auto tail = [](std::string_view text) {
    return std::string(text.substr(text.size() - std::min<std::size_t>(text.size(), 4000)));
  };
  return "\n--- output\n" + tail(output) + "\n--- errors\n" + tail(errors);
}

ProcessOptions serve_with(const Arguments& given, std::vector<std::string> environment,
                          const std::string& binary) {
  Arguments arguments{"serve", "--json"};
  for (const char* port : {"--listen", "--http"}) {
    if (std::ranges::find(given, port) == given.end()) {
      arguments.insert(arguments.end(), {port, "127.0.0.1:0"});
    }
  }
  arguments.insert(arguments.end(), given.begin(), given.end());
  ProcessOptions options = reprise_with(std::move(arguments));
  options.environment = std::move(environment);
  options.arguments.front() = binary;
  return options;
}

}  // namespace

Outcome Outcome::expect(int code) const {
  if (exit_code != code) {
    throw std::runtime_error("exit code " + std::to_string(exit_code) + ", and not " +
                             std::to_string(code) + transcript(output, errors));
  }
  return *this;
}

JsonValue Outcome::json() const { return JsonValue::parse(output); }

std::vector<JsonValue> Outcome::json_lines() const {
  std::vector<JsonValue> values;
  std::istringstream lines(output);
  for (std::string line; std::getline(lines, line);) {
    values.push_back(JsonValue::parse(line));
  }
  return values;
}

std::string Background::read_line() {
  const std::optional<std::string> line = child_.read_line(seconds_from_now(patience));
  if (!line) {
    give_up("a line");
  }
  read_ += *line + '\n';
  return *line;
}

void Background::await_error(std::string_view part) {
  const auto came = [&] { return child_.errors().find(part) != std::string::npos; };
  eventually([&] { return child_.wait(seconds_from_now(0)) || came(); });
  if (!came()) {
    give_up(part);
  }
}

Outcome Background::finish() {
  child_.close_input();
  const std::optional<int> exit_code = child_.wait(seconds_from_now(patience));
  if (!exit_code) {
    give_up("the end");
  }
  return {*exit_code, read_ + std::string(child_.output()), child_.errors()};
}

int Background::worker_id() const {
  const std::string id = std::to_string(child_.id());
  return std::stoi(contents_of("/proc/" + id + "/task/" + id + "/children"));
}

void Background::give_up(std::string_view awaited) {
  child_.wait(seconds_from_now(0.2));
  throw std::runtime_error("waited in vain for " + std::string(awaited) +
                           transcript(read_ + std::string(child_.output()), child_.errors()));
}

ProcessOptions reprise_with(Arguments arguments, std::string folder) {
  arguments.insert(arguments.begin(), REPRISE_BINARY);
  return {.arguments = std::move(arguments), .folder = std::move(folder)};
}

Outcome run_program(const ProcessOptions& options) { return Background(options).finish(); }

Outcome run_reprise(Arguments arguments, std::string folder) {
  return run_program(reprise_with(std::move(arguments), std::move(folder)));
}

Serve::Serve(const Arguments& arguments, std::vector<std::string> environment,
             const std::string& binary)
    : Background(serve_with(arguments, std::move(environment), binary)),
      ready_(await_event("ready")) {}

JsonValue Serve::await_event(std::string_view name) {
  for (;;) {
    if (JsonValue line = JsonValue::parse(read_line()); line["event"].text() == name) {
      return line;
    }
  }
}

Outcome Serve::stop() {
  signal(SIGTERM);
  return finish();
}

bool eventually(const std::function<bool()>& condition) {
  const Deadline deadline = seconds_from_now(patience);
  while (!condition()) {
    if (Deadline::clock::now() > deadline) {
      return false;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return true;
}

}  // namespace test
}  // namespace reprise
