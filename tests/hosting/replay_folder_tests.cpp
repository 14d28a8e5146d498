#include <fcntl.h>
#include <sys/stat.h>

#include <atomic>

#include "service/replay_folder.hpp"
#include "support/catch.hpp"
#include "support/temp_folder.hpp"

namespace reprise::test {

TEST_CASE("a resumed recording is cut where it was told, and a new one overwrites nothing",
          "[threads]") {
  const TempFolder folder;
  folder.write("torn.rpl", "whole, torn");
  folder.write("taken.rpl", "precious");
  hosting::ReplayFolder replays(folder.path(), {});
  std::string failure;
  const auto record = [&](const std::string& id, std::optional<std::uint64_t> keep) {
    const auto recording = replays.open(id, keep, [&](const std::string& why) { failure = why; });
    recording->append(bytes_of(" and more"));
    recording->close([] {});
  };
  record("torn", 5);
  record("taken", std::nullopt);
  CHECK_FALSE(replays.finish());
  CHECK(contents_of(folder / "torn.rpl") == "whole and more");
  CHECK(contents_of(folder / "taken.rpl") == "precious");
  CHECK_THAT(failure, contains("exists"));
}

TEST_CASE("a disk that hangs blocks no tick, and costs the recording at the queue's cap",
          "[threads]") {
  const TempFolder folder;
  // Opening a pipe to write waits until somebody opens it to read.
  const std::string path = folder / "stuck.rpl";
  REQUIRE(::mkfifo(path.c_str(), 0600) == 0);
  hosting::ReplayFolder replays(folder.path(), {.record_queue_bytes = 1000});
  std::vector<std::string> failures;
  const auto recording =
      replays.open("stuck", 0, [&](const std::string& why) { failures.push_back(why); });
  for (int chunk = 0; chunk < 100; ++chunk) {
    recording->append(Bytes(100));
  }
  std::atomic<bool> closed = false;
  recording->close([&closed] { closed = true; });

  const Descriptor reader(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  CHECK_FALSE(replays.finish());
  CHECK(closed);
  CHECK(failures == std::vector<std::string>{"the disk is more than 1000 bytes behind"});
}

}  // namespace reprise::test
