#include "exploring/failure.hpp"

#include <algorithm>

#include "file/game_error.hpp"

namespace reprise::exploring {

std::string Failure::signature() const {
  if (kind == Kind::hung) {
    return "hung";
  }
  // The name of an invariant or of a signal holds no values, so its numbers tell it apart.
  if (kind == Kind::crashed || message.starts_with(detail::invariant_words)) {
    return message;
  }
  std::string words;
  std::ranges::copy_if(message, std::back_inserter(words), [](char letter) {
    return std::string_view("0123456789.-").find(letter) == std::string_view::npos;
  });
  return words;
}

void Failure::pack(ByteWriter& out) const {
  out.varint(static_cast<std::uint64_t>(kind));
  out.text(message);
  out.varint(tick);
}

Failure Failure::unpack(ByteReader& in) {
  return {static_cast<Kind>(in.varint()), std::string(in.text()), static_cast<Tick>(in.varint())};
}

std::optional<Failure> play_tick(Simulation& simulation, const TickRecord& record, Watch& watch) {
  const Tick tick = simulation.ticks();
  if (const std::optional<std::string> error = error_from([&] { simulation.step(record); })) {
    return Failure{Failure::Kind::threw, "game code threw: " + *error, tick};
  }
  if (std::optional<std::string> problem = watch.look_at(simulation)) {
    return Failure{Failure::Kind::broke, std::move(*problem), tick};
  }
  return std::nullopt;
}

}  // namespace reprise::exploring
