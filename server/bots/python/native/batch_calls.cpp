#include "api.hpp"
#include "calls.hpp"
#include "reprise/level_file.hpp"
#include "training/match_batch.hpp"

namespace reprise::python {
namespace {

training::MatchBatch& open_batch(void* handle) {
  if (handle == nullptr) {
    fail("this environment has been closed");
  }
  return *static_cast<training::MatchBatch*>(handle);
}

training::BatchOptions batch_options_from(const JsonValue& options, const Training& training) {
  constexpr int usual_seconds = 600;
  const auto count = [&](std::string_view key) {
    return static_cast<std::uint32_t>(options[key].integer());
  };
  training::EpisodeOptions episodes{
      .learners = count("learners"),
      .decide_every = count("decide_every"),
      .max_ticks = options["max_ticks"].is_null()
                       ? static_cast<Tick>(usual_seconds * training.game.tick_rate)
                       : count("max_ticks"),
      .records = !options["record"].is_null()};
  for (const std::string& name : options["settings"].keys()) {
    episodes.setup.settings.push_back({name, options["settings"][name].text()});
  }
  for (const std::string& path : texts_in(options["levels"])) {
    episodes.setup.levels.push_back(read_level(path));
  }
  if (const std::string opponent = options["opponent"].text(); opponent == "ai") {
    episodes.setup.bots = count("opponents");
  } else {
    choose_brain(opponent, training.brains, "opponent");
    episodes.opponents = choose_brains(std::vector(count("opponents"), opponent), training.brains);
  }
  return {space_options_from(options), std::move(episodes), count("matches"), count("threads"),
          options["record"].is_null() ? "" : options["record"].text()};
}

}  // namespace
}  // namespace reprise::python

using namespace reprise;
using python::answering;
using training::MatchBatch;

const char* reprise_python_open_batch(const char* options, void** batch) {
  return answering([&] {
    const JsonValue parsed = JsonValue::parse(options);
    const Training& training = python::training_for(parsed);
    auto made =
        std::make_unique<MatchBatch>(training, python::batch_options_from(parsed, training));
    std::string spaces = python::describe(made->spaces());
    *batch = made.release();
    return spaces;
  });
}

const char* reprise_python_reset(void* batch, const std::uint8_t* resets,
                                 const std::uint64_t* seeds, float* observations) {
  return answering([&] {
    auto& matches = python::open_batch(batch);
    const std::size_t count = matches.options().matches;
    std::vector<MatchBatch::Reset> asked(count);
    std::transform(resets, resets + count, asked.begin(),
                   [](std::uint8_t number) { return static_cast<MatchBatch::Reset>(number); });
    matches.reset(asked, {seeds, count}, observations);
    return std::string();
  });
}

const char* reprise_python_step(void* batch, const float* actions, float* observations,
                                float* rewards, bool* terminated, bool* truncated, void* outcomes) {
  return answering([&] {
    auto& matches = python::open_batch(batch);
    const std::size_t rows = matches.options().matches * matches.options().episodes.learners;
    matches.step({actions, rows * matches.spaces().actions.size()},
                 {observations, rewards, terminated, truncated,
                  static_cast<MatchBatch::Outcome*>(outcomes)});
    return std::string();
  });
}

const char* reprise_python_replay_of(void* batch, std::size_t match) {
  return answering([&] {
    std::string text;
    JsonWriter(text).value(python::open_batch(batch).replay(match));
    return text;
  });
}

const char* reprise_python_close_batch(void* batch) {
  return answering([&] {
    std::unique_ptr<MatchBatch>(static_cast<MatchBatch*>(batch))->close();
    return std::string();
  });
}
