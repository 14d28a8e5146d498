#include "hosting/resume_facts.hpp"

#include <algorithm>
#include <charconv>

namespace reprise::hosting {

Metadata ResumeFacts::as_metadata() const {
  Metadata metadata{{"match", name}, {"match_id", id}, {"join", by_name_only ? "name" : "any"}};
  if (awaits_players) {
    metadata["started_by"] = "operator";
  }
  if (tick_limit) {
    metadata["tick_limit"] = std::to_string(*tick_limit);
  }
  if (step.enabled) {
    metadata["step_every"] = std::to_string(step.decide_every);
    metadata["step_players"] = std::to_string(step.players);
    metadata["step_deadline_ms"] = std::to_string(step.deadline.count());
  }
  booking.write_to(metadata);
  return metadata;
}

std::optional<ResumeFacts> ResumeFacts::from(const Metadata& metadata) {
  const auto text = [&metadata](std::string_view key) {
    const auto found = metadata.find(key);
    return found == metadata.end() ? std::string() : found->second;
  };
  const auto number = [&text](std::string_view key) {
    const std::string digits = text(key);
    std::uint32_t value = 0;
    const auto read = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    return read.ec == std::errc() ? std::optional(value) : std::nullopt;
  };
  if (!name_problem(text("match")).empty()) {
    return std::nullopt;
  }
  ResumeFacts facts{.id = text("match_id"),
                    .name = text("match"),
                    .by_name_only = text("join") == "name",
                    .awaits_players = text("started_by") == "operator",
                    .tick_limit = number("tick_limit"),
                    .booking = Booking::from(metadata)};
  if (const std::uint32_t every = number("step_every").value_or(0); every != 0) {
    const auto as_int = [](std::uint32_t value) {
      return static_cast<int>(std::min<std::uint32_t>(value, INT32_MAX));
    };
    facts.step = {.enabled = true,
                  .players = as_int(number("step_players").value_or(0)),
                  .decide_every = as_int(every),
                  .deadline = std::chrono::milliseconds(number("step_deadline_ms").value_or(0))};
  }
  return facts;
}

}  // namespace reprise::hosting
