#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "reprise/error.hpp"

namespace reprise {

/// UTF-8 text of at most `Capacity` bytes, as state holds it.
template <std::size_t Capacity>
class Text {
 public:
  constexpr Text() = default;
  constexpr Text(std::string_view text) {  // NOLINT(google-explicit-constructor)
    if (text.size() > Capacity) {
      fail(in_quotes(text) + " does not fit in a Text<" + std::to_string(Capacity) + ">");
    }
    for (std::size_t i = 0; i < text.size() && text[i] != '\0'; ++i) {
      bytes_[i] = text[i];
    }
  }
  constexpr Text(const char* text)  // NOLINT(google-explicit-constructor)
      : Text(std::string_view(text)) {}

  constexpr std::string_view view() const {
    const std::string_view all(bytes_.data(), Capacity);
    return all.substr(0, all.find('\0'));
  }
  friend constexpr bool operator==(const Text&, const Text&) = default;

 private:
  std::array<char, Capacity> bytes_{};
};

/// A vector of at most `Capacity` items, as state holds it.
template <class Item, std::size_t Capacity>
class List {
  static_assert(Capacity >= 1 && Capacity <= 1024, "a List holds from 1 to 1,024 items");

 public:
  constexpr List() = default;
  constexpr List(std::initializer_list<Item> items) {
    for (const Item& item : items) {
      push_back(item);
    }
  }

  constexpr std::size_t size() const { return size_; }
  constexpr bool empty() const { return size_ == 0; }
  constexpr bool full() const { return size_ == Capacity; }
  constexpr Item* begin() { return items_.data(); }
  constexpr Item* end() { return items_.data() + size_; }
  constexpr const Item* begin() const { return items_.data(); }
  constexpr const Item* end() const { return items_.data() + size_; }
  constexpr Item& operator[](std::size_t index) { return items_[checked(index)]; }
  constexpr const Item& operator[](std::size_t index) const { return items_[checked(index)]; }

  constexpr Item& push_back(const Item& item) {
    if (full()) {
      fail("a List of " + std::to_string(Capacity) + " is full; give it a larger capacity");
    }
    return items_[size_++] = item;
  }
  /// Keeps the order of the rest.
  constexpr void erase(std::size_t index) {
    for (std::size_t i = checked(index) + 1; i < size_; ++i) {
      items_[i - 1] = items_[i];
    }
    --size_;
  }
  constexpr void clear() { size_ = 0; }

 private:
  constexpr std::size_t checked(std::size_t index) const {
    if (index >= size_) {
      fail("index " + std::to_string(index) + " is past a List of " + std::to_string(size_));
    }
    return index;
  }

  std::array<Item, Capacity> items_{};
  std::uint16_t size_ = 0;
};

}  // namespace reprise
