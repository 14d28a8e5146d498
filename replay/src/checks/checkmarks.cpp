#include "checks/checkmarks.hpp"

namespace reprise {

void merge(Checkmarks& all, const Checkmarks& more) {
  for (const auto& [name, came_about] : more) {
    all[name] = all[name] || came_about;
  }
}

std::vector<std::string> names_in(const Checkmarks& marks, bool came_about) {
  std::vector<std::string> names;
  for (const auto& [name, did] : marks) {
    if (did == came_about) {
      names.push_back(name);
    }
  }
  return names;
}

void pack_checkmarks(const Checkmarks& marks, ByteWriter& out) {
  out.varint(marks.size());
  for (const auto& [name, came_about] : marks) {
    out.text(name);
    out.varint(came_about ? 1 : 0);
  }
}

Checkmarks unpack_checkmarks(ByteReader& in) {
  Checkmarks marks;
  for (std::uint64_t left = in.varint(); left > 0; --left) {
    const std::string name(in.text());
    marks[name] = in.varint() != 0;
  }
  return marks;
}

}  // namespace reprise
