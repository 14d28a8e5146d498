#pragma once

// How each type that state may hold is described, packed and unpacked. Used through declare.hpp.

#include <array>
#include <bit>
#include <boost/describe/enumerators.hpp>
#include <boost/describe/members.hpp>
#include <boost/mp11/algorithm.hpp>
#include <boost/pfr/tuple_size.hpp>
#include <cstring>
#include <optional>
#include <type_traits>

#include "reprise/math/random.hpp"
#include "reprise/math/vector.hpp"
#include "reprise/state/containers.hpp"
#include "reprise/state/description.hpp"
#include "reprise/state/handles.hpp"

namespace reprise::detail {

static_assert(std::endian::native == std::endian::little, "Reprise needs a little-endian target");

template <class T>
struct Tag {};

template <class T>
inline constexpr bool never = false;

/// Each specialisation gives `size`, `describe`, `pack` and `unpack`. `verbatim` is true if a
/// value's memory is its packed form.
template <class T>
struct Codec {
  static_assert(!std::is_floating_point_v<T>,
                "state cannot hold a float, which differs between platforms: use reprise::Fixed");
  static_assert(!std::is_pointer_v<T>,
                "state cannot hold a pointer, which a snapshot would not follow: use a handle "
                "such as reprise::ActorId");
  static_assert(std::is_floating_point_v<T> || std::is_pointer_v<T> || never<T>,
                "state cannot hold this type: use integers of a fixed width, Fixed, Angle, Vec3, "
                "enums, handles, std::optional, std::array, reprise::Text, reprise::List, or a "
                "struct declared with REPRISE_STRUCT");
};

inline Field plain_field(Kind kind, std::size_t count = 0) {
  Field field;
  field.kind = kind;
  field.count = static_cast<std::uint32_t>(count);
  return field;
}

template <class T, Kind K>
struct ScalarCodec {
  static constexpr std::size_t size = sizeof(T);
  static bool verbatim() { return true; }
  static Field describe() { return plain_field(K, K == Kind::text ? size : 0); }
  static void pack(const T& value, std::byte* out) { std::memcpy(out, &value, size); }
  static void unpack(T& value, const std::byte* in) {
    std::memcpy(static_cast<void*>(&value), in, size);
  }
};

template <class T>
constexpr Kind integer_kind() {
  const Kind first = std::is_signed_v<T> ? Kind::int8 : Kind::uint8;
  return static_cast<Kind>(static_cast<int>(first) + std::countr_zero(sizeof(T)));
}

// Plain char and wchar_t are left out: their sign differs between platforms.
template <std::integral T>
  requires(!std::is_same_v<T, char> && !std::is_same_v<T, wchar_t>)
struct Codec<T> : ScalarCodec<T, integer_kind<T>()> {};

template <>
struct Codec<bool> : ScalarCodec<bool, Kind::boolean> {
  static void unpack(bool& value, const std::byte* in) { value = *in != std::byte{0}; }
};

template <class T>
  requires std::is_enum_v<T>
struct Codec<T> : ScalarCodec<T, integer_kind<std::underlying_type_t<T>>()> {
  static Field describe() {
    Field field = Codec<std::underlying_type_t<T>>::describe();
    if constexpr (boost::describe::has_describe_enumerators<T>::value) {
      boost::mp11::mp_for_each<boost::describe::describe_enumerators<T>>([&](auto enumerator) {
        field.enumerators.push_back({enumerator.name, static_cast<std::int64_t>(enumerator.value)});
      });
    }
    return field;
  }
};

template <std::derived_from<EntityId> T>
struct Codec<T> : ScalarCodec<T, Kind::entity> {};
template <>
struct Codec<TimerId> : ScalarCodec<TimerId, Kind::timer> {};
template <>
struct Codec<Fixed> : ScalarCodec<Fixed, Kind::fixed> {};
template <>
struct Codec<Angle> : ScalarCodec<Angle, Kind::angle> {};
template <>
struct Codec<Name> : ScalarCodec<Name, Kind::name> {};
template <>
struct Codec<Random> : ScalarCodec<Random, Kind::random> {};
template <std::size_t Capacity>
struct Codec<Text<Capacity>> : ScalarCodec<Text<Capacity>, Kind::text> {};

Field vector_field(int axes);

template <>
struct Codec<Vec2> : ScalarCodec<Vec2, Kind::vector> {
  static Field describe() { return vector_field(2); }
};
template <>
struct Codec<Vec3> : ScalarCodec<Vec3, Kind::vector> {
  static Field describe() { return vector_field(3); }
};

template <class Item>
Field container_field(Kind kind, std::size_t count) {
  Field field = plain_field(kind, count);
  field.children.push_back(Codec<Item>::describe());
  return field;
}

template <class Item, std::size_t Count>
struct Codec<std::array<Item, Count>> {
  static constexpr std::size_t size = Count * Codec<Item>::size;
  static bool verbatim() { return Codec<Item>::verbatim(); }
  static Field describe() { return container_field<Item>(Kind::array, Count); }
  static void pack(const std::array<Item, Count>& items, std::byte* out) {
    for (std::size_t i = 0; i < Count; ++i) {
      Codec<Item>::pack(items[i], out + (i * Codec<Item>::size));
    }
  }
  static void unpack(std::array<Item, Count>& items, const std::byte* in) {
    for (std::size_t i = 0; i < Count; ++i) {
      Codec<Item>::unpack(items[i], in + (i * Codec<Item>::size));
    }
  }
};

template <class Item, std::size_t Capacity>
struct Codec<List<Item, Capacity>> {
  using Size = Codec<std::uint16_t>;
  static constexpr std::size_t size = Size::size + (Capacity * Codec<Item>::size);
  static bool verbatim() { return false; }
  static Field describe() { return container_field<Item>(Kind::list, Capacity); }
  static void pack(const List<Item, Capacity>& items, std::byte* out) {
    std::memset(out, 0, size);
    Size::pack(static_cast<std::uint16_t>(items.size()), out);
    for (std::size_t i = 0; i < items.size(); ++i) {
      Codec<Item>::pack(items[i], out + Size::size + (i * Codec<Item>::size));
    }
  }
  static void unpack(List<Item, Capacity>& items, const std::byte* in) {
    std::uint16_t count = 0;
    Size::unpack(count, in);
    if (count > Capacity) {
      reject("a list of " + std::to_string(Capacity) + " cannot hold " + std::to_string(count));
    }
    items.clear();
    for (std::size_t i = 0; i < count; ++i) {
      Codec<Item>::unpack(items.push_back({}), in + Size::size + (i * Codec<Item>::size));
    }
  }
};

template <class Item>
struct Codec<std::optional<Item>> {
  static constexpr std::size_t size = 1 + Codec<Item>::size;
  static bool verbatim() { return false; }
  static Field describe() { return container_field<Item>(Kind::optional, 0); }
  static void pack(const std::optional<Item>& item, std::byte* out) {
    std::memset(out, 0, size);
    if (item) {
      *out = std::byte{1};
      Codec<Item>::pack(*item, out + 1);
    }
  }
  static void unpack(std::optional<Item>& item, const std::byte* in) {
    item.reset();
    if (*in != std::byte{0}) {
      Codec<Item>::unpack(item.emplace(Item{}), in + 1);
    }
  }
};

/// Applies the lists of REPRISE_REPLICATE and REPRISE_RENAMED to a described struct.
void mark_audience(Field& record, std::string_view fields, Audience audience);
void mark_former_names(Field& record, std::string_view renames);

template <class T>
concept Named = requires { reprise_name(Tag<T>{}); };

template <class T>
  requires boost::describe::has_describe_members<T>::value
struct Codec<T> {
  using Members = boost::describe::describe_members<T, boost::describe::mod_public>;
  template <class Member>
  using CodecOf = Codec<std::remove_cvref_t<decltype(std::declval<T&>().*Member::pointer)>>;

  static_assert(std::is_aggregate_v<T>,
                "state is a plain struct: give it public fields, and no constructor");
  static_assert(boost::pfr::tuple_size_v<T> == boost::mp11::mp_size<Members>::value,
                "a field of this struct is not listed: add it to its REPRISE_COMPONENT, "
                "REPRISE_EVENT or REPRISE_STRUCT, or it would escape the hash and snapshots");

  static constexpr std::size_t size =
      []<template <class...> class L, class... Member>(L<Member...>) {
        return (std::size_t{0} + ... + CodecOf<Member>::size);
      }(Members{});

  /// Calls `visit(member, codec, packed offset)` for each field.
  template <class Visit>
  static void each(Visit visit) {
    [&]<template <class...> class L, class... Member>(L<Member...>) {
      [[maybe_unused]] std::size_t offset = 0;
      ((visit(Member{}, CodecOf<Member>{}, offset), offset += CodecOf<Member>::size), ...);
    }(Members{});
  }

  static bool verbatim() {
    const T sample{};
    bool same = sizeof(T) == size;
    each([&](auto member, auto codec, std::size_t offset) {
      const void* expected = reinterpret_cast<const std::byte*>(&sample) + offset;
      same = same && codec.verbatim() && &(sample.*member.pointer) == expected;
    });
    return same;
  }
  static Field describe() {
    Field record = plain_field(Kind::record);
    each([&](auto member, auto codec, std::size_t) {
      record.children.push_back(codec.describe());
      record.children.back().name = member.name;
    });
    if constexpr (Named<T>) {
      record.name = reprise_name(Tag<T>{});
    }
    if constexpr (requires { reprise_everyone(Tag<T>{}); }) {
      mark_audience(record, reprise_everyone(Tag<T>{}), Audience::everyone);
    }
    if constexpr (requires { reprise_owner(Tag<T>{}); }) {
      mark_audience(record, reprise_owner(Tag<T>{}), Audience::owner);
    }
    if constexpr (requires { reprise_renamed(Tag<T>{}); }) {
      mark_former_names(record, reprise_renamed(Tag<T>{}));
    }
    return record;
  }
  static void pack(const T& value, std::byte* out) {
    each([&](auto member, auto codec, std::size_t offset) {
      codec.pack(value.*member.pointer, out + offset);
    });
  }
  static void unpack(T& value, const std::byte* in) {
    each([&](auto member, auto codec, std::size_t offset) {
      codec.unpack(value.*member.pointer, in + offset);
    });
  }
};

}  // namespace reprise::detail
