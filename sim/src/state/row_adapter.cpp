#include "state/row_adapter.hpp"

#include <algorithm>
#include <cstring>

#include "reprise/error.hpp"
#include "state/field_match.hpp"
#include "text/utf8.hpp"

namespace reprise {
namespace {

void copy_whole_characters(const std::byte* from, std::size_t size, std::byte* to,
                           std::size_t room) {
  const std::size_t kept = utf8_prefix({reinterpret_cast<const char*>(from), size}, room).size();
  std::fill(std::copy_n(from, kept, to), to + room, std::byte{0});
}

}  // namespace

RowAdapter::RowAdapter(const Field& sent, const Field& own) {
  const auto refuse = [&](const std::string& why) {
    reject("the server's " + own.name + why + "; read it by name, or rebuild the client");
  };
  const detail::FieldMatch match = detail::match_fields(own, sent);
  for (const auto& [path, lack] : match.gaps) {
    using enum detail::FieldMatch::Lack;
    if (lack == other_type || lack == other_number) {
      refuse(path.substr(own.name.size()) + " is of another type than this client's");
    }
  }
  for (const auto& [wanted, offered, to, from, size] : match.pairs) {
    parts_.push_back({wanted->kind, from, to, wanted->kind == Kind::text ? offered->count : size,
                      wanted->count});
  }
  if (parts_.empty() && !own.children.empty()) {
    refuse(" has other fields than this client's");
  }
}

void RowAdapter::copy(const std::byte* sent, std::byte* own) const {
  for (const Part& part : parts_) {
    if (part.kind == Kind::text) {
      copy_whole_characters(sent + part.from, part.size, own + part.to, part.capacity);
    } else if (part.kind == Kind::list) {
      std::uint16_t size = 0;
      std::memcpy(&size, sent + part.from, sizeof size);
      size = static_cast<std::uint16_t>(std::min<std::uint32_t>(size, part.capacity));
      std::memcpy(own + part.to, &size, sizeof size);
    } else {
      std::memcpy(own + part.to, sent + part.from, part.size);
    }
  }
}

}  // namespace reprise
