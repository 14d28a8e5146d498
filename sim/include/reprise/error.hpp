#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace reprise {

/// Game code broke a rule of the simulation. The match cannot go on.
struct ContractError : std::logic_error {
  using std::logic_error::logic_error;
};

/// Something that a person supplied is wrong: a setting, a level, a script, a keyframe.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Throws ContractError. Where exceptions are off, prints the message and aborts.
[[noreturn]] void fail(std::string_view message);

/// Throws InputError. Where exceptions are off, prints the message and aborts.
[[noreturn]] void reject(std::string_view message);

/// Puts a user's text in quotes for a message: cut to 80 bytes, control characters escaped.
std::string in_quotes(std::string_view text);

}  // namespace reprise
