#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reprise/client.h"
#include "snapshot/layout.hpp"

namespace reprise::c_api {

/// The fields of a game's state and events, to be found by name with no allocation.
class FieldIndex {
 public:
  struct Entry {
    const std::string* component = nullptr;
    std::optional<std::size_t> table;  ///< none for an event's
    const Leaf* leaf = nullptr;
  };

  /// Lists those that clients are sent, or all.
  FieldIndex(std::shared_ptr<const StateLayout> layout, bool all);

  const StateLayout& layout() const { return *layout_; }
  /// In described order.
  const std::vector<Entry>& entries() const { return entries_; }
  reprise_field describe(const Entry& entry) const;

  // These refuse an unknown name, and give the nearest.
  const Entry& state_field(std::string_view name) const;
  const Entry& event_field(std::string_view event, std::string_view path) const;
  std::size_t table(std::string_view component) const;

  /// What a Name stands for. Null if the game declares no such name.
  const std::string* declared(Name name) const;
  /// As `format_leaf`. It lasts until the next call.
  const char* text_of(const Entry& entry, const std::byte* row);

 private:
  void add(const Field& record, const TableLayout& packed, std::optional<std::size_t> table);
  const Entry& find(bool of_event, std::string_view component, std::string_view path) const;

  std::shared_ptr<const StateLayout> layout_;
  bool all_;
  std::vector<Entry> entries_;
  std::vector<const Entry*> by_name_;
  std::vector<std::pair<Name, const std::string*>> names_;
  std::string text_;
};

}  // namespace reprise::c_api
