#pragma once

#include <map>
#include <string>
#include <vector>

#include "codec/bytes.hpp"

namespace reprise {

/// By name, whether each of some things has come about.
using Checkmarks = std::map<std::string, bool>;

void merge(Checkmarks& all, const Checkmarks& more);
/// Those that have, or those that have not.
std::vector<std::string> names_in(const Checkmarks& marks, bool came_about);

void pack_checkmarks(const Checkmarks& marks, ByteWriter& out);
Checkmarks unpack_checkmarks(ByteReader& in);

}  // namespace reprise
