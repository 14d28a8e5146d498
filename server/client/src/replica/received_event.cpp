#include <algorithm>

#include "replica/event_content.hpp"
#include "state/field_match.hpp"
#include "state/row_adapter.hpp"

namespace reprise {

void append_event(std::vector<detail::ReceivedEvent>& events, Tick tick,
                  std::shared_ptr<const detail::ReceivedEvent::Content> content) {
  const bool follows = !events.empty() && events.back().tick() == tick;
  events.emplace_back(std::move(content), tick, follows ? events.back().index() + 1 : 0);
}

namespace detail {
namespace {

const Leaf* find_event_leaf(const ReceivedEvent::Content& content, std::string_view path) {
  const std::vector<Leaf>& leaves = content.layout->events[content.type].leaves;
  const auto found = std::ranges::find(leaves, path, &Leaf::path);
  return found == leaves.end() ? nullptr : &*found;
}

}  // namespace

const Field& ReceivedEvent::type() const {
  return content_->layout->description.events[content_->type];
}

std::span<const std::byte> ReceivedEvent::packed() const { return content_->packed; }

std::optional<std::int64_t> ReceivedEvent::value(std::string_view path) const {
  const Leaf* leaf = find_event_leaf(*content_, path);
  if (leaf == nullptr || leaf->kind == Kind::text) {
    return std::nullopt;
  }
  return read_leaf(*leaf, content_->packed.data());
}

std::optional<std::string> ReceivedEvent::text(std::string_view path) const {
  const Leaf* leaf = find_event_leaf(*content_, path);
  if (leaf == nullptr) {
    return std::nullopt;
  }
  return format_leaf(content_->layout->description, *leaf, content_->packed.data());
}

bool ReceivedEvent::is(const Field& own) const {
  return find_twin(own, {}, content_->layout->description.events) == &type();
}

void ReceivedEvent::copy_fields(const Field& own, std::byte* row) const {
  RowAdapter(type(), own).copy(content_->packed.data(), row);
}

}  // namespace detail
}  // namespace reprise
