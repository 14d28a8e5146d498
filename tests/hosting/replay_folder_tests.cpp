#include <fcntl.h>
#include <sys/stat.h>

#include <atomic>

#include "service/replay_folder.hpp"
#include "support/catch.hpp"
#include "support/programs.hpp"
#include "support/temp_folder.hpp"

namespace reprise::test {
namespace {

using hosting::Recording;

/// A recording whose failures are kept.
struct WatchedRecording {
  WatchedRecording(hosting::ReplayFolder& folder, const std::string& id,
                   std::optional<std::uint64_t> keep)
      : recording(folder.open(
            id, keep, {[] {}, [this](const std::string& why) { failures.push_back(why); }})) {}

  void close() {
    recording->close(Recording::Ending::finished, [this](bool found) { exists = found; });
  }

  std::vector<std::string> failures;
  std::optional<bool> exists;
  std::unique_ptr<Recording> recording;
};

}  // namespace

TEST_CASE("a removed folder has no replays, and one that cannot be listed is an error") {
  const TempFolder parent;
  const hosting::ReplayFolder folder(parent / "replays", Limits{});
  CHECK(folder.ids().empty());
  parent.write("replays", "not a folder");
  CHECK_THROWS_WITH(folder.ids(), contains("replays"));
}

TEST_CASE("a resumed recording is cut where it was told, and a new one overwrites nothing",
          "[threads]") {
  const TempFolder folder;
  folder.write("torn.rpl", "whole, torn");
  folder.write("taken.rpl", "precious");
  hosting::ReplayFolder replays(folder.path(), {});
  WatchedRecording torn(replays, "torn", 5);
  WatchedRecording taken(replays, "taken", std::nullopt);
  for (WatchedRecording* each : {&torn, &taken}) {
    each->recording->append(bytes_of(" and more"));
    each->close();
  }
  replays.finish();
  CHECK(contents_of(folder / "torn.rpl") == "whole and more");
  CHECK(torn.recording->written() == 9);
  CHECK(contents_of(folder / "taken.rpl") == "precious");
  CHECK_FALSE(replays.is_abandoned("taken"));
  CHECK_THAT(taken.failures.at(0), contains("exists"));
}

TEST_CASE("a disk that hangs blocks no tick, and costs the recording at the queue's cap",
          "[threads]") {
  const TempFolder folder;
  // Opening a pipe to write waits until somebody opens it to read.
  const std::string path = folder / "stuck.rpl";
  REQUIRE(::mkfifo(path.c_str(), 0600) == 0);
  hosting::ReplayFolder replays(folder.path(), {.record_queue_bytes = 1000});
  WatchedRecording stuck(replays, "stuck", 0);
  for (int chunk = 0; chunk < 100; ++chunk) {
    CHECK((stuck.recording->written() == 0 || chunk > 10));
    stuck.recording->append(Bytes(100));
    replays.submit();
  }
  REQUIRE(eventually([&] { return stuck.recording->written() == Recording::abandoned; }));
  CHECK(replays.is_abandoned("stuck"));
  stuck.close();

  const Descriptor reader(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  replays.finish();
  CHECK(stuck.exists == true);
  CHECK(stuck.failures == std::vector<std::string>{"the disk is more than 1000 bytes behind"});
}

}  // namespace reprise::test
