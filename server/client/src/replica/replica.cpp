#include "reprise/replica.hpp"

#include <algorithm>
#include <utility>

#include "replica/replica_tables.hpp"
#include "snapshot/layout.hpp"
#include "state/field_match.hpp"
#include "state/packed_rows.hpp"
#include "state/row_adapter.hpp"

namespace reprise {
namespace {

/// Whether two fields pack alike. Who is sent them and what they were once called do not matter.
bool packs_alike(const Field& a, const Field& b) {
  return a.name == b.name && a.kind == b.kind && a.count == b.count &&
         std::equal(a.children.begin(), a.children.end(), b.children.begin(), b.children.end(),
                    packs_alike);
}

struct FoundLeaf {
  const Leaf* leaf = nullptr;
  const std::byte* row = nullptr;
};

std::optional<FoundLeaf> find_leaf(ReplicaTables replica, EntityId entity,
                                   std::string_view component, std::string_view path) {
  const std::optional<std::size_t> index = replica.table_index(component);
  const std::byte* row = index ? replica.row(*index, entity) : nullptr;
  if (row == nullptr) {
    return std::nullopt;
  }
  for (const Leaf& leaf : replica.leaves(*index)) {
    if (leaf.path == path) {
      return FoundLeaf{&leaf, row};
    }
  }
  return std::nullopt;
}

}  // namespace

Replica::Replica() : layout_(std::make_shared<const StateLayout>(Description{})) {}

Replica::Replica(Description description) {
  validate(description);
  for (const detail::RowType* type :
       {&detail::row_type<Roll>, &detail::row_type<Hull>, &detail::row_type<Compound>}) {
    geometry_ |= detail::describes(description, *type) ? detail::need_of(*type) : 0;
  }
  image_.tables.resize(description.tables.size());
  layout_ = std::make_shared<const StateLayout>(std::move(description));
}

const Description& Replica::description() const { return layout_->description; }

std::vector<PlayerView> Replica::players() const {
  std::vector<PlayerView> found;
  each<PlayerState>([&](EntityId entity, const PlayerState& state) {
    found.push_back(view_of(ControllerId{entity}, state));
  });
  return found;
}

std::optional<PlayerView> Replica::player(SeatId seat) const {
  std::optional<PlayerView> found;
  each<Controller>([&](EntityId entity, const Controller& controller) {
    if (!found && controller.seat == seat) {
      if (const std::optional<PlayerState> state = find<PlayerState>(entity)) {
        found = view_of(ControllerId{entity}, *state);
      }
    }
  });
  return found;
}

PlayerView Replica::view_of(ControllerId controller, const PlayerState& state) const {
  const Controller links = find<Controller>(controller).value_or(Controller{});
  PlayerView view;
  view.controller = controller;
  view.state = state;
  view.away = links.away;
  view.pawn = links.pawn;
  view.transform = find<Transform>(links.pawn);
  if (links.seat != no_seat) {
    view.seat = links.seat;
  }
  if (const std::optional<Steer> steer = find<Steer>(controller)) {
    view.aim = steer->aim;
  } else if (view.transform) {
    view.aim = {view.transform->yaw, view.transform->pitch};
  }
  return view;
}

std::optional<std::int64_t> Replica::value(EntityId entity, std::string_view component,
                                           std::string_view path) const {
  const std::optional<FoundLeaf> found = find_leaf(ReplicaTables(*this), entity, component, path);
  if (!found || found->leaf->kind == Kind::text) {
    return std::nullopt;
  }
  return read_leaf(*found->leaf, found->row);
}

std::optional<std::string> Replica::text(EntityId entity, std::string_view component,
                                         std::string_view path) const {
  const std::optional<FoundLeaf> found = find_leaf(ReplicaTables(*this), entity, component, path);
  if (!found) {
    return std::nullopt;
  }
  return format_leaf(description(), *found->leaf, found->row);
}

std::string_view Replica::name_of(Name name) const {
  for (const std::string& declared : description().names) {
    if (Name(declared) == name) {
      return declared;
    }
  }
  return {};
}

TableView Replica::table(std::size_t index) const {
  const TableImage& rows = image_.tables.at(index);
  return {rows.keys, rows.rows};
}

const std::byte* Replica::row(std::size_t index, EntityId entity) const {
  const TableView rows = table(index);
  const std::optional<std::size_t> at = find_key(rows.keys, entity.value);
  return at ? rows.rows.data() + (*at * layout_->tables[index].row_size) : nullptr;
}

Replica::Reading Replica::reading_of(const detail::RowType& type) const {
  for (const Reading& known : readings_) {
    if (known.type == &type) {
      return known;
    }
  }
  Reading reading{&type};
  const Field own = type.describe();
  const std::vector<TableDescription>& tables = description().tables;
  if (const TableDescription* twin = detail::find_twin(own, {}, tables)) {
    const Field& sent = twin->row;
    reading.table = static_cast<std::size_t>(twin - tables.data());
    reading.row_size = packed_size(sent);
    if (!packs_alike(sent, own)) {
      reading.adapter = adapters_.emplace_back(std::make_shared<const RowAdapter>(sent, own)).get();
    }
  }
  return readings_.emplace_back(reading);
}

void Replica::adapt(const RowAdapter& adapter, const std::byte* sent, std::byte* own) {
  adapter.copy(sent, own);
}

}  // namespace reprise
