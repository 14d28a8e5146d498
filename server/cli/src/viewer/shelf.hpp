#pragma once

#include "viewer/replay_viewer.hpp"

namespace reprise::viewer {

/// The replays that one `view` offers, of which the last few to be asked for are open.
class Shelf {
 public:
  struct Entry {
    std::string path;
    std::string name;  ///< what the page knows it by
    ReplayStatus status = ReplayStatus::ok;
    std::string headline{};
    std::optional<Verdict> fatal{};  ///< both as in `ViewerOptions`
    std::optional<Tick> recorded_fatal_tick{};
  };
  using Open = std::function<std::unique_ptr<ReplayViewer>(const Entry&)>;

  /// It reads each one's players and result.
  Shelf(std::string_view title, std::vector<Entry> entries, Open open);

  /// Another for every shelf, so that a page can tell that `view` has been started again.
  const std::string& id() const { return id_; }
  /// JSON, with failures first.
  const std::string& listing() const { return listing_; }
  /// An empty name is the first. Rejects an unknown one.
  const Entry& find(const std::string& name) const;
  /// It lasts until the next call.
  ReplayViewer& open(const Entry& entry);

 private:
  std::vector<Entry> entries_;
  Open open_;
  std::string id_;
  std::string listing_;
  std::vector<std::pair<const Entry*, std::unique_ptr<ReplayViewer>>> opened_;  ///< last used last
};

}  // namespace reprise::viewer
