#pragma once

// Runs the real binary. A wait that outlasts `patience` throws, with all that the program printed.
//
//   Serve server({"--record", folder.path(), "--matches", "1", "--ticks", "60"});
//   run_reprise({"bot", "--connect", server.listen()}).expect(0);
//   server.finish().expect(0);
//   CHECK(run_reprise({"verify", folder.path(), "--json"}).expect(0).json()["files"].size() == 1);

#include <functional>
#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

#include "json/json_value.hpp"
#include "process/child_process.hpp"

namespace reprise {
std::ostream& operator<<(std::ostream& stream, const JsonValue& value);
}

namespace reprise::test {

using Arguments = std::vector<std::string>;

/// In seconds. It is for a loaded machine under sanitizers, and only a failing test waits it out.
inline constexpr double patience = 120;

struct Outcome {
  int exit_code = 0;
  std::string output;
  std::string errors;

  /// Throws, with all that was printed, unless the program exited with this code.
  Outcome expect(int code) const;
  JsonValue json() const;
  std::vector<JsonValue> json_lines() const;
};

/// A program that runs beside the test, and is killed if it outlasts this object.
class Background {
 public:
  explicit Background(const ProcessOptions& options) : child_(options) {}

  std::string read_line();
  /// Waits until standard error holds this text.
  void await_error(std::string_view part);
  void signal(int number) { child_.signal(number); }
  /// Waits for the end. The output includes the lines that were read before.
  Outcome finish();

  /// Of the one process that it has forked.
  int worker_id() const;
  ChildProcess& child() { return child_; }

 private:
  [[noreturn]] void give_up(std::string_view awaited);

  ChildProcess child_;
  std::string read_;
};

/// How to start the built `reprise` with these arguments, in `folder` if one is given.
ProcessOptions reprise_with(Arguments arguments, std::string folder = {});

Outcome run_program(const ProcessOptions& options);
Outcome run_reprise(Arguments arguments, std::string folder = {});

/// `reprise serve --json`, once it is ready. It takes free loopback ports unless the arguments
/// name others. Its pipes are read only while the test waits on it, and hold 64 kB.
class Serve : public Background {
 public:
  explicit Serve(const Arguments& arguments = {}, std::vector<std::string> environment = {},
                 const std::string& binary = REPRISE_BINARY);

  std::string listen() const { return ready_["listen"].text(); }  ///< "HOST:PORT"
  std::string http() const { return ready_["http"].text(); }
  std::string server_key() const { return ready_["server_key"].text(); }
  /// Reads on to the next line whose "event" is this.
  JsonValue await_event(std::string_view name);
  /// Sends SIGTERM, and waits for the end.
  Outcome stop();

 private:
  JsonValue ready_;
};

/// Whether `condition` came to hold within `patience`.
bool eventually(const std::function<bool()>& condition);

}  // namespace reprise::test
