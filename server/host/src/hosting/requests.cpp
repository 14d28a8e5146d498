#include "hosting/requests.hpp"

#include "json/json_value.hpp"
#include "json/json_writer.hpp"

namespace reprise::hosting {

std::string ServedRequest::as_json() const {
  std::string text;
  JsonWriter json(text);
  json.begin_object().field("key", mark.key).field("content", mark.content);
  json.field("match", match).field("id", id).field("ended", ended).end_object();
  return text;
}

ServedRequest ServedRequest::from_json(std::string_view text) {
  const JsonValue json = JsonValue::parse(text);
  return {{json["key"].text(), json["content"].text()},
          json["match"].text(),
          json["id"].text(),
          json["ended"].integer()};
}

void ServedRequests::add(ServedRequest request) {
  if (request.mark.key.empty()) {
    return;
  }
  while (by_age_.size() >= most ||
         (!by_age_.empty() && by_age_.front().first < request.ended - seconds_)) {
    const auto& [ended, key] = by_age_.front();
    // The key may have been used again since.
    if (const auto old = by_key_.find(key); old != by_key_.end() && old->second.ended == ended) {
      by_key_.erase(old);
    }
    by_age_.pop_front();
  }
  by_age_.emplace_back(request.ended, request.mark.key);
  by_key_[by_age_.back().second] = std::move(request);
}

const ServedRequest* ServedRequests::find(const std::string& key, std::int64_t unix_time) const {
  const auto found = by_key_.find(key);
  const bool is_fresh = found != by_key_.end() && found->second.ended >= unix_time - seconds_;
  return is_fresh ? &found->second : nullptr;
}

}  // namespace reprise::hosting
