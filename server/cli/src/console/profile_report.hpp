#pragma once

// What `--profile` prints.

#include "json/json_writer.hpp"
#include "platform/profile.hpp"

namespace reprise::cli {

/// The costliest first.
std::string profile_as_text(const Profile& profile, std::uint64_t ticks);
/// The member "profile", into an open object.
void write_profile(JsonWriter& json, const Profile& profile);

}  // namespace reprise::cli
