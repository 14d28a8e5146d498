#include "calls.hpp"

#include "api.hpp"
#include "file/game_error.hpp"
#include "file/status.hpp"
#include "playback/games.hpp"
#include "reprise/io_error.hpp"
#include "training/match_batch.hpp"

namespace reprise::python {
namespace {

// These are never destroyed, since a thread of Python's may still be stepping as it exits.
const std::vector<Training>& trainings() {
  static const auto* const all = new std::vector<Training>(reprise_python_games());
  return *all;
}

}  // namespace

const std::vector<Game>& games() {
  static const auto* const all = [] {
    auto* copies = new std::vector<Game>;
    std::ranges::transform(trainings(), std::back_inserter(*copies), &Training::game);
    return copies;
  }();
  return *all;
}

const Training& training_for(const JsonValue& options) {
  const Game& game = choose_game(games(), options["game"].text());
  return trainings()[static_cast<std::size_t>(&game - games().data())];
}

std::vector<std::string> texts_in(const JsonValue& array) {
  std::vector<std::string> texts(array.size());
  std::ranges::transform(array.items(), texts.begin(), &JsonValue::text);
  return texts;
}

training::SpaceOptions space_options_from(const JsonValue& options) {
  return {texts_in(options["actions"]), options["continuous"].boolean(),
          static_cast<std::size_t>(options["nearest"].integer())};
}

std::string describe(const training::Spaces& spaces) {
  std::string text;
  JsonWriter json(text);
  const Training& training = *spaces.training;
  json.begin_object().field("game", training.game.name).field("tick_rate", training.game.tick_rate);
  json.field("observation_size", spaces.observation_size());
  json.key("actions").values(spaces.actions.names()).key("observations");
  training.observe ? json.null() : json.values(spaces.observation.names());
  json.end_object();
  return text;
}

const char* answer_with(std::string text) {
  if (text.empty()) {
    return nullptr;
  }
  thread_local std::string kept;
  kept = std::move(text);
  return kept.c_str();
}

const char* answer_with_error() {
  std::string text;
  JsonWriter json(text);
  json.begin_object().field("message", current_error());
  try {
    throw;
  } catch (const training::MatchFailure& failure) {
    json.field("error", "match").field("match", failure.match).field("replay", failure.replay);
  } catch (const ReplayError& error) {
    json.field("error", "replay").field("status", name_of(error.status));
  } catch (const InputError&) {
    json.field("error", "input");
  } catch (const IoError&) {
    json.field("error", "io");
  } catch (const std::bad_alloc&) {
    json.field("error", "memory");
  } catch (...) {
    json.field("error", "other");
  }
  json.end_object();
  return answer_with(std::move(text));
}

}  // namespace reprise::python

// Raise the last number whenever api.hpp or its JSON changes.
const char* reprise_python_release() { return REPRISE_VERSION " (interface 1)"; }
