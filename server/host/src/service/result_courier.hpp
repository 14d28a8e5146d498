#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

#include "hosting/context.hpp"
#include "service/match_files.hpp"

namespace reprise {

class HttpClient;

/// Posts each match's result to a backend until it answers 2xx, on threads of its own.
class ResultCourier {
 public:
  static constexpr int threads = 4;
  static constexpr std::size_t max_in_memory = 10'000;

  struct Counts {
    std::size_t waiting = 0;
    std::uint64_t delivered = 0;
    std::uint64_t failures = 0;
  };

  /// Without `match_files`, results are kept in memory alone.
  ResultCourier(ResultsConfig config, std::optional<hosting::MatchFiles> match_files,
                const hosting::Context& context);

  /// From any thread. `report` may be empty if it is in a file.
  void add(const std::string& id, std::string report);
  void start();
  /// Tries all that is left at once, for so long at most, and stops. False if a result is lost.
  bool finish(Instant patience);

  bool holds(const std::string& id) const;
  Counts counts() const;

 private:
  struct Parcel {
    std::string report;  ///< empty if it is on disk
    unsigned failures = 0;
  };

  void work(const std::stop_token& stop);
  /// Gives why it must be tried again, if it must.
  std::optional<std::string> deliver(HttpClient& client, const std::string& id, std::string report,
                                     const std::stop_token& stop);
  std::optional<std::string> post(HttpClient& client, const std::string& id,
                                  const std::string& report, const std::stop_token& stop) const;

  const ResultsConfig config_;
  const std::optional<hosting::MatchFiles> match_files_;
  const hosting::Context& context_;

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::map<std::string, Parcel> parcels_;
  std::multimap<Instant, std::string> due_;  ///< all but those that are on their way
  std::size_t in_memory_ = 0;
  Counts counts_;
  bool lost_any_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace reprise
