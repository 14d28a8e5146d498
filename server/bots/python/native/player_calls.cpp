#include "api.hpp"
#include "calls.hpp"
#include "training/exec_player.hpp"

using namespace reprise;
using python::answering;
using training::ExecPlayer;

const char* reprise_python_open_player(const char* options, void** player) {
  return answering([&] {
    const JsonValue parsed = JsonValue::parse(options);
    auto made = std::make_unique<ExecPlayer>(python::training_for(parsed),
                                             python::space_options_from(parsed));
    std::string spaces = python::describe(made->spaces());
    *player = made.release();
    return spaces;
  });
}

const char* reprise_python_observe(void* player, const char* line, float* observation) {
  return answering([&] {
    auto& own = *static_cast<ExecPlayer*>(player);
    own.observe(line, {observation, own.spaces().observation_size()});
    return std::string();
  });
}

const char* reprise_python_act(void* player, const float* actions) {
  return answering([&] {
    auto& own = *static_cast<ExecPlayer*>(player);
    std::string text;
    JsonWriter(text).values(own.act({actions, own.spaces().actions.size()}));
    return text;
  });
}

const char* reprise_python_close_player(void* player) {
  delete static_cast<ExecPlayer*>(player);
  return nullptr;
}
