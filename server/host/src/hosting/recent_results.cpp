#include "hosting/recent_results.hpp"

namespace reprise::hosting {

void RecentResults::add(const std::string& match_id, wire::Result result) {
  const Ended ended{std::make_shared<const wire::Result>(std::move(result))};
  if (!by_id_.emplace(match_id, ended).second) {
    return;
  }
  by_age_.push_back(match_id);
  weight_ += ended.weight();
  for (; weight_ > most_standings && by_age_.size() > 1; by_age_.pop_front()) {
    weight_ -= by_id_.extract(by_age_.front()).mapped().weight();
  }
}

void RecentResults::publish(const std::string& match_id) {
  if (const auto found = by_id_.find(match_id); found != by_id_.end()) {
    found->second.published = true;
  }
}

void RecentResults::refuse_if_ended(const std::string& match_id) const {
  const auto found = by_id_.find(match_id);
  if (found == by_id_.end()) {
    return;
  }
  if (!found->second.published) {
    throw Refusal(wire::Farewell::timed_out, "the match is ending; connect again");
  }
  throw Refusal(wire::Farewell::match_over, "the match ended while the connection was lost",
                found->second.result);
}

}  // namespace reprise::hosting
