#pragma once

// Declares state, once. One list of fields drives the hash, snapshots, comparison, JSON, level
// files and replication. Write these in the namespace of the type that they name.

#include <boost/describe/class.hpp>
#include <boost/describe/enum.hpp>
#include <string_view>

#include "reprise/state/codec.hpp"

/// A struct that is a field of other state.
#define REPRISE_STRUCT(Type, ...) BOOST_DESCRIBE_STRUCT(Type, (), (__VA_ARGS__))

/// An enum whose values should read by name in JSON and level files.
#define REPRISE_ENUM(Type, ...) BOOST_DESCRIBE_ENUM(Type, __VA_ARGS__)

/// State on an actor or a controller, or of the mode or the game instance.
#define REPRISE_COMPONENT(Type, ...) REPRISE_NAMED(Type, #Type, __VA_ARGS__)

/// What an event or a timer carries.
#define REPRISE_EVENT(Type, ...) REPRISE_NAMED(Type, #Type, __VA_ARGS__)

/// What a player may order. `Game::on_command` gives it a handler.
#define REPRISE_COMMAND(Type, ...) REPRISE_NAMED(Type, #Type, __VA_ARGS__)

/// A component, an event or a command that files know by another name than its type's.
#define REPRISE_NAMED(Type, name, ...)                                                            \
  REPRISE_STRUCT(Type, __VA_ARGS__)                                                               \
  [[maybe_unused]] constexpr std::string_view reprise_name(const ::reprise::detail::Tag<Type>&) { \
    return name;                                                                                  \
  }

/// The fields of a component or an event that clients are sent. Others stay on the server.
#define REPRISE_REPLICATE(Type, ...) REPRISE_DETAIL_NOTE(reprise_everyone, Type, #__VA_ARGS__)

/// The fields of a component that only the seat which controls its entity is sent.
#define REPRISE_REPLICATE_TO_OWNER(Type, ...) REPRISE_DETAIL_NOTE(reprise_owner, Type, #__VA_ARGS__)

/// Former names, so that older replays still verify:
/// `REPRISE_RENAMED(Health, points was hp, Health was Life)`. It takes a class too.
#define REPRISE_RENAMED(Type, ...) REPRISE_DETAIL_NOTE(reprise_renamed, Type, #__VA_ARGS__)

#define REPRISE_DETAIL_NOTE(function, Type, text)                                             \
  [[maybe_unused]] constexpr std::string_view function(const ::reprise::detail::Tag<Type>&) { \
    return text;                                                                              \
  }
