#pragma once

// The ways in which `shrink` makes a script smaller. Each gives a script that still plays.

#include <functional>
#include <tuple>

#include "script/script.hpp"

namespace reprise {

/// A seat, a verb and a target. A key's `down`, `up` and `repeat` are one kind.
using EventKind = std::tuple<SeatId, InputEvent::Verb, std::uint32_t>;

/// These two give none for a change.
const InputEvent* event_of(const Script::Entry& entry);
std::optional<EventKind> kind_of(const Script::Entry& entry);
bool is_join(const Script::Entry& entry);
/// Where a seat's `look` events are among the entries.
std::vector<std::size_t> looks_of(const Script& script, SeatId seat);

/// Also leaves out what would then be for an empty seat, or would join a taken one.
Script without(
    const Script& script,
    const std::function<bool(std::size_t index, const Script::Entry& entry)>& is_dropped);
Script first_ticks(const Script& script, Tick count);
/// The events of those ticks go, their changes stay, and all that is later comes sooner.
Script without_ticks(const Script& script, Tick from, Tick count);
/// `looks` become their sum, in the place of the one that is `kept`.
Script with_looks_merged(const Script& script, std::span<const std::size_t> looks,
                         std::size_t kept);

}  // namespace reprise
