#pragma once

#include <span>
#include <string>
#include <vector>

#include "training/seat_sight.hpp"

namespace reprise::training {

/// An observation of any game, from its description: the match, the player and its pawn, and the
/// nearest few actors of each class. Every number lies from -1 to 1. docs/python.md lists them.
class DefaultObservation {
 public:
  /// What one seat keeps from one observation to the next, for speed.
  struct Memory {
    struct Near {
      float distance = 0;  ///< squared
      EntityId id;
      Transform place;
    };
    std::uint64_t entities_revision = 0;
    std::vector<std::vector<EntityId>> actors;  ///< by class
    std::vector<Near> near;
  };

  /// It serves every match of this one's game, and their replicas.
  DefaultObservation(const Simulation& sample, std::size_t nearest);

  const std::vector<std::string>& names() const { return names_; }
  const EngineTables& tables() const { return tables_; }

  /// `Sight` is a `ReplicaSight` or a `MatchSight`.
  template <class Sight>
  void observe(const Sight& sight, Memory& memory, std::span<float> numbers) const;

 private:
  /// One number, from one leaf.
  struct Feature {
    enum class Form : std::uint8_t { count, metres, flag, choice, sine, cosine };
    Leaf leaf;
    Form form = Form::count;
    std::int64_t choice = 0;
  };
  struct Component {
    std::size_t table = 0;
    std::size_t row_size = 0;
    std::vector<Feature> features{};
    std::vector<std::string> names{};
  };
  using Components = std::vector<Component>;

  static Component component_of(const Description& description, std::size_t table, Audience least);
  void add_names(const std::string& prefix, std::span<const std::string_view> fixed,
                 const Components& components);
  template <class Sight>
  static float* write(const Sight& sight, const Components& components, EntityId entity,
                      EntityId otherwise, float* out);
  template <class Sight>
  void find_actors(const Sight& sight, Memory& memory) const;
  template <class Sight>
  void write_nearest(const Sight& sight, std::span<const EntityId> actors, EntityId self,
                     const Transform& here, Memory& memory, float* out) const;

  Description description_;  ///< which the leaves point into
  EngineTables tables_;
  std::size_t nearest_;
  int tick_rate_;
  std::vector<Name> classes_;
  Components of_match_;
  Components of_self_;
  Components of_others_;
  std::size_t slot_size_ = 0;
  std::vector<std::string> names_;
};

}  // namespace reprise::training
