#include "platform/profile.hpp"

#include <utility>

namespace reprise {

Profile::Scope::Scope(Profile* profile, Clock clock) : outer_(std::exchange(in_use, profile)) {
  if (profile != nullptr) {
    profile->clock_ = clock;
    profile->since_ = clock();
  }
}

Profile::Scope::~Scope() {
  if (Profile* profile = std::exchange(in_use, outer_)) {
    profile->turn_to(0);
  }
}

void Profile::add(const Entry& entry) {
  const std::size_t at = find(entry.game, entry.name);
  entries_[at].time += entry.time;
}

void Profile::take(Profile& other) {
  for (Entry& entry : other.entries_) {
    add(entry);
    entry.time = {};
  }
}

std::size_t Profile::find(std::string_view game, std::string_view name) {
  // Laps mostly come in the order of the entries.
  for (std::size_t step = 1; step <= entries_.size(); ++step) {
    const std::size_t at = (charged_ + step) % entries_.size();
    if (entries_[at].name == name && entries_[at].game == game) {
      return at;
    }
  }
  entries_.push_back({std::string(game), std::string(name)});
  return entries_.size() - 1;
}

std::size_t Profile::turn_to(std::string_view game, std::string_view name) {
  return turn_to(find(game, name));
}

std::size_t Profile::turn_to(std::size_t entry) {
  const Time now = clock_();
  entries_[charged_].time += now - std::exchange(since_, now);
  return std::exchange(charged_, entry);
}

}  // namespace reprise
