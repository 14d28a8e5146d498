#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "reprise/state/handles.hpp"
#include "reprise/state/table.hpp"

namespace reprise::detail {

/// One of the game's events, as a seat was sent it. Programs know it as `Client::Event` and
/// `Observation::Event`. Copies are cheap, and may be kept.
class ReceivedEvent {
 public:
  struct Content;
  /// Only a client that asks for predicted events gets any but `confirmed`.
  enum class Stage : std::uint8_t { confirmed, predicted, cancelled };

  ReceivedEvent(std::shared_ptr<const Content> content, Tick tick, std::uint32_t index,
                Stage stage = Stage::confirmed, std::uint32_t prediction = 0)
      : content_(std::move(content)),
        tick_(tick),
        index_(index),
        prediction_(prediction),
        stage_(stage) {}

  Tick tick() const { return tick_; }
  /// Its place among the events of that tick that this client was sent, from 0. It is 0
  /// unless the event is confirmed.
  std::uint32_t index() const { return index_; }
  std::string_view name() const { return type().name; }
  Stage stage() const { return stage_; }
  /// A number that a predicted event shares with the one that later confirms or cancels it. It is 0
  /// for an event that was not predicted.
  std::uint32_t prediction() const { return prediction_; }

  /// Nothing if it is another event. Fields are matched as by `Replica::find`.
  template <class Event>
  std::optional<Event> as() const {
    static const Field own = row_type<Event>.describe();
    if (!is(own)) {
      return std::nullopt;
    }
    Event event{};
    std::array<std::byte, Codec<Event>::size> row{};
    Codec<Event>::pack(event, row.data());
    copy_fields(own, row.data());
    Codec<Event>::unpack(event, row.data());
    return event;
  }

  /// A leaf's raw integer, as in `value("position.x")`.
  std::optional<std::int64_t> value(std::string_view path) const;
  /// A leaf as people read it: metres, degrees, an enumerator, a declared name, text.
  std::optional<std::string> text(std::string_view path) const;

  /// Its fields, and their bytes. Those that clients are not sent are zeros.
  const Field& type() const;
  std::span<const std::byte> packed() const;

 private:
  bool is(const Field& own) const;
  void copy_fields(const Field& own, std::byte* row) const;

  std::shared_ptr<const Content> content_;
  Tick tick_;
  std::uint32_t index_;
  std::uint32_t prediction_;
  Stage stage_;
};

}  // namespace reprise::detail
