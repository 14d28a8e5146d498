#include "replication/interest.hpp"

#include <cmath>
#include <limits>
#include <tuple>
#include <utility>

#include "reprise/simulation.hpp"
#include "reprise/world.hpp"
#include "world/inspection.hpp"

namespace reprise {
namespace {

/// What is held counts as this much nearer, so that it does not flicker at the horizon.
constexpr double held_discount = 0.8;
/// The share of the steady allowance that held movers may use, and up to which more are let in.
/// The rest pays for what comes and goes.
constexpr double keep_share = 0.75;
constexpr double admit_share = 0.65;
/// What a walker is taken to cost on a snapshot, even while it rests.
constexpr std::size_t usual_upkeep = 7;
constexpr std::size_t row_head_bytes = 2;
constexpr double own_distance = -1;

double distance_to_box(Vec3 point, Vec3 centre, Vec3 half_size) {
  const auto gap = [](Fixed offset, Fixed half) {
    return std::max(std::abs(offset.to_double()) - half.to_double(), 0.0);
  };
  const Vec3 offset = point - centre;
  const double x = gap(offset.x, half_size.x);
  const double y = gap(offset.y, half_size.y);
  const double z = gap(offset.z, half_size.z);
  return std::sqrt((x * x) + (y * y) + (z * z));
}

}  // namespace

Interest::Interest(const Simulation& simulation, const StateLayout& layout)
    : simulation_(&simulation), layout_(&layout), entities_(layout.index_of("Entity").value()) {}

bool Interest::trim(Holding baseline, Holding previous, const Capture& capture, Seats seats,
                    Allowance allowance, std::vector<Vec3>& viewpoints, RowChoice& rows) {
  survey(capture);
  rank(previous, seats, viewpoints);
  const Holding wanted{capture, rows};
  const auto share = [&](double part) {
    return static_cast<std::size_t>(part * static_cast<double>(allowance.steady));
  };

  // First keep up what the client holds, so that no newcomer can push it out.
  std::size_t spent = 0;
  std::size_t upkeep = 0;
  for (Candidate& candidate : candidates_) {
    const Subject& subject = subjects_[candidate.subject];
    const bool own = candidate.distance == own_distance;
    candidate.beyond_horizon =
        !own && subject.moves && upkeep > share(candidate.held ? keep_share : admit_share);
    if (candidate.beyond_horizon) {
      spent += candidate.held ? row_head_bytes * subject.rows.size() : 0;
      continue;
    }
    const std::size_t bytes = own || candidate.held ? cost(subject, baseline, wanted, seats) : 0;
    candidate.chosen =
        own || (candidate.held && (bytes == 0 || spent + bytes <= allowance.at_most));
    spent += candidate.chosen ? bytes : 0;
    if (subject.moves) {
      // A jump or a shot is no reason to move the horizon.
      upkeep += std::clamp(bytes, usual_upkeep, 2 * usual_upkeep);
    }
  }

  bool admitted = false;
  bool trimmed = false;
  for (Candidate& candidate : candidates_) {
    const Subject& subject = subjects_[candidate.subject];
    if (!candidate.chosen && !candidate.beyond_horizon && spent < allowance.fill_to) {
      spent += cost(subject, baseline, wanted, seats);
      // The first may overdraw, or an entity larger than the budget would hold up all behind it.
      candidate.chosen = spent <= allowance.fill_to || !admitted;
      admitted = true;
    }
    if (!candidate.chosen) {
      trimmed = true;
      for (const RowPlace row : subject.rows) {
        rows[capture.first_row[row.table] + row.index] = false;
      }
    }
  }
  return trimmed;
}

/// Gathers what is the same for every connection, once for each capture.
void Interest::survey(const Capture& capture) {
  if (std::exchange(surveyed_, capture.number) == capture.number) {
    return;
  }
  const std::vector<std::uint32_t>& keys = capture.tables[entities_]->keys;
  subjects_.resize(keys.size());
  for (std::size_t at = 0; at < keys.size(); ++at) {
    subjects_[at].key = keys[at];
    subjects_[at].rows.clear();
    place(subjects_[at]);
  }
  for (std::uint32_t table = 0; table < capture.tables.size(); ++table) {
    const std::vector<std::uint32_t>& table_keys = capture.tables[table]->keys;
    std::size_t at = 0;
    for (std::uint32_t index = 0; index < table_keys.size(); ++index) {
      while (at < keys.size() && keys[at] < table_keys[index]) {
        ++at;
      }
      if (at < keys.size() && keys[at] == table_keys[index]) {
        subjects_[at].rows.push_back({table, index});
      }
    }
  }
}

void Interest::place(Subject& subject) const {
  const World& world = simulation_->world();
  const EntityId entity{subject.key};
  // A controller is as near as what it looks through.
  const Controller* controller = world.find<Controller>(entity);
  const EntityId body = controller == nullptr ? entity
                        : controller->pawn    ? controller->pawn
                                              : controller->view_target;
  const Transform* transform = world.find<Transform>(body);
  const Collider* collider = world.find<Collider>(entity);
  subject.owner = inspection::owner(*simulation_, entity).value_or(no_seat);
  subject.moves = world.has<Character>(entity) || world.has<Possession>(entity);
  subject.placed = transform != nullptr;
  subject.centre = transform != nullptr ? transform->position : Vec3{};
  subject.half_size = {};
  if (collider != nullptr) {
    subject.centre += collider->offset;
    subject.half_size = collider->shape.half_size();
  }
}

/// Lists the subjects for one connection: its own, and then the nearest first.
void Interest::rank(Holding previous, Seats seats, std::vector<Vec3>& viewpoints) {
  bool found = false;
  for (const Subject& subject : subjects_) {
    if (subject.placed && includes(seats, subject.owner)) {
      if (!std::exchange(found, true)) {
        viewpoints.clear();
      }
      viewpoints.push_back(subject.centre);
    }
  }
  if (viewpoints.empty()) {
    viewpoints.emplace_back();
  }

  const std::vector<std::uint32_t>& old_keys = previous.capture.tables[entities_]->keys;
  candidates_.clear();
  std::size_t old_row = 0;
  for (std::size_t at = 0; at < subjects_.size(); ++at) {
    const Subject& subject = subjects_[at];
    while (old_row < old_keys.size() && old_keys[old_row] < subject.key) {
      ++old_row;
    }
    const bool held = old_row < old_keys.size() && old_keys[old_row] == subject.key &&
                      chooses(previous.rows, previous.capture.first_row[entities_] + old_row);
    double nearest = std::numeric_limits<double>::infinity();
    if (includes(seats, subject.owner)) {
      nearest = own_distance;
    } else if (subject.placed) {
      for (const Vec3& viewpoint : viewpoints) {
        nearest = std::min(nearest, distance_to_box(viewpoint, subject.centre, subject.half_size));
      }
      nearest *= held ? held_discount : 1;
    }
    candidates_.push_back({nearest, at, held});
  }
  std::sort(candidates_.begin(), candidates_.end(), [](const Candidate& a, const Candidate& b) {
    return std::tie(a.distance, a.subject) < std::tie(b.distance, b.subject);
  });
}

/// About how many bytes it takes to bring the client's copy of a subject up to date.
std::size_t Interest::cost(const Subject& subject, Holding baseline, Holding wanted, Seats seats) {
  std::size_t heads = 0;
  scratch_.clear();
  for (const auto [table, index] : subject.rows) {
    if (!chooses(wanted.rows, wanted.capture.first_row[table] + index)) {
      continue;
    }
    const CapturedTable& before = *baseline.capture.tables[table];
    const CapturedTable& after = *wanted.capture.tables[table];
    const std::optional<std::size_t> old_row =
        &before == &after ? index : find_key(before.keys, subject.key);
    const bool held =
        old_row && chooses(baseline.rows, baseline.capture.first_row[table] + *old_row);
    const std::byte* from = held ? before.row(*old_row, seats) : nullptr;
    const std::byte* to = after.row(index, seats);
    if (from != to &&
        encoder_.encode(layout_->tables[table], from, to, scratch_) != RowAction::none) {
      heads += row_head_bytes;
    }
  }
  return heads + scratch_.size();
}

}  // namespace reprise
