// Snapshots and keyframes. Both replace the tables, and leave the caches to whoever next needs
// them.

#include <string_view>

#include "state/hash.hpp"
#include "world/engine.hpp"

namespace reprise::detail {

Engine::Identity Engine::identity() const {
  const MatchSetup& setup = config_.setup();
  // A sum, since the order of declaration is no matter.
  std::uint64_t settings = setup.bots;
  for (const SettingValue& setting : setup.settings) {
    settings += Fingerprint().add(setting.name).add(setting.text).value();
  }
  return {(std::uint64_t{setup.engine_rules} << 32U) | setup.rules_version,
          Fingerprint()
              .add(config_.game().name)
              .add(static_cast<std::uint64_t>(tick_rate()))
              .add(layout_->fingerprint)
              .value(),
          setup.seed,
          settings,
          levels_.fingerprint(),
          store_.entity_capacity()};
}

std::size_t Engine::save(std::vector<std::uint64_t>& words) const {
  if (words.empty() || !std::equal(identity_.begin(), identity_.end(), words.begin())) {
    words.assign(identity_.begin(), identity_.end());
  }
  store_.save(words, identity_.size());
  return sizeof identity_ + store_.state_size();
}

void Engine::restore(std::span<const std::uint64_t> words) {
  constexpr std::string_view refusal =
      "a snapshot restores only into a match of the same game and setup, and this one ";
  if (words.empty()) {
    fail(std::string(refusal) + "is empty");
  }
  Identity saved;
  std::memcpy(&saved, words.data(), sizeof saved);
  if (saved != identity_) [[unlikely]] {
    constexpr std::string_view causes[] = {"is of other rules", "is of another game",
                                           "has another seed",  "has other settings or bots",
                                           "has other levels",  "has other room for actors"};
    const auto first = std::ranges::mismatch(saved, identity_).in1 - saved.begin();
    fail(std::string(refusal).append(causes[first]));
  }
  store_.restore(words.data() + saved.size());
  if (caches_mendable_ && entities_.destroyed().empty()) {
    space_.mend_caches_later();
  } else {
    space_.drop_caches();
    caches_mendable_ = false;
  }
  events_.clear();
  forget_level();
  caches_stale_ = true;
}

void Engine::load(const StateImage& image) {
  // A wrong keyframe must leave a state that can still be read.
  std::vector<std::uint64_t> before;
  save(before);
  struct Undo {
    Engine& engine;
    std::span<const std::uint64_t> state;
    ~Undo() {
      if (!state.empty()) {
        engine.restore(state);
      }
    }
  } undo{*this, before};

  caches_mendable_ = false;
  store_.load(image);
  const Require reachable{reject, "a keyframe holds a state that no match could reach: "};
  check_state(reachable);
  check_links(reachable);
  undo.state = {};
  events_.clear();
  drop_caches();
}

void Engine::drop_caches() {
  store_.drop_caches();
  forget_level();
  space_.drop_caches();
  caches_stale_ = true;
  caches_mendable_ = false;
}

}  // namespace reprise::detail
