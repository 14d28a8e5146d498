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

std::size_t Engine::save(std::vector<std::byte>& bytes) const {
  const std::size_t size = sizeof identity_ + store_.saved_size();
  if (bytes.size() < size + Table::overrun_bytes) {
    bytes.resize(size + (size / 4) + Table::overrun_bytes);
  }
  std::memcpy(bytes.data(), &identity_, sizeof identity_);
  store_.save(bytes.data() + sizeof identity_);
  return size;
}

void Engine::restore(std::span<const std::byte> bytes) {
  constexpr std::string_view refusal =
      "a snapshot restores only into a match of the same game and setup, and this one ";
  if (bytes.empty()) {
    fail(std::string(refusal) + "is empty");
  }
  Identity saved;
  std::memcpy(&saved, bytes.data(), sizeof saved);
  if (saved != identity_) [[unlikely]] {
    constexpr std::string_view causes[] = {"is of other rules", "is of another game",
                                           "has another seed",  "has other settings or bots",
                                           "has other levels",  "has other room for actors"};
    const auto first = std::ranges::mismatch(saved, identity_).in1 - saved.begin();
    fail(std::string(refusal).append(causes[first]));
  }
  store_.restore(bytes.data() + sizeof saved);
  state_replaced();
}

void Engine::load(const StateImage& image) {
  // A wrong keyframe must leave a state that can still be read.
  std::vector<std::byte> before;
  save(before);
  struct Undo {
    Engine& engine;
    std::span<const std::byte> state;
    ~Undo() {
      if (!state.empty()) {
        engine.restore(state);
      }
    }
  } undo{*this, before};

  store_.load(image);
  const Require reachable{reject, "a keyframe holds a state that no match could reach: "};
  check_state(reachable);
  check_links(reachable);
  undo.state = {};
  state_replaced();
}

void Engine::drop_caches() {
  store_.drop_caches();
  forget_level();
  caches_stale_ = true;
}

void Engine::state_replaced() {
  events_.clear();
  forget_level();
  caches_stale_ = true;
}

}  // namespace reprise::detail
