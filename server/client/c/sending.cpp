// The functions that send input, commands and chat.

#include "handles.hpp"
#include "text/words.hpp"

using namespace reprise;
using namespace reprise::c_api;

namespace {

Control named_control(const char* name, bool axis) {
  const std::string_view text = required_text(name, "the control");
  Control found{};
  try {
    found = control(text);
  } catch (const InputError& error) {
    refuse(REPRISE_ERROR_NAME, error.what());
  }
  if (is_axis(found) != axis) {
    refuse(REPRISE_ERROR_NAME, in_quotes(text) + (axis ? " is a key or a button, and not an axis"
                                                       : " is an axis, and not a key or a button"));
  }
  return found;
}

Name named_action(const Bindings& bindings, const char* name) {
  const std::string_view text = required_text(name, "the action");
  if (bindings.find(Name(text)) < 0) {
    std::vector<std::string_view> names;
    for (const ActionInfo& action : bindings.actions()) {
      names.emplace_back(action.name);
    }
    refuse(REPRISE_ERROR_NAME, unknown_word("action", text, names));
  }
  return Name(text);
}

}  // namespace

reprise_code reprise_key(reprise_client* client, std::uint32_t player, const char* control,
                         std::int32_t state) {
  return sending(client, [&](LiveClient& live) {
    constexpr std::array events{InputEvent::up, InputEvent::down, InputEvent::repeat};
    const auto make = item_at(events, static_cast<std::uint32_t>(state), "key state");
    live.input(player).hold(make(named_control(control, false)));
  });
}

reprise_code reprise_axis(reprise_client* client, std::uint32_t player, const char* control,
                          float value) {
  return sending(client, [&](LiveClient& live) {
    const Control axis = named_control(control, true);
    live.input(player).hold(InputEvent::axis(axis, to_fixed(checked_number(value, "the value"))));
  });
}

reprise_code reprise_set_action(reprise_client* client, std::uint32_t player, const char* action,
                                float value) {
  return sending(client, [&](LiveClient& live) {
    live.need_match();
    const Name name = named_action(live.session().match().bindings, action);
    live.input(player).hold(InputEvent::set(name, to_fixed(checked_number(value, "the value"))));
  });
}

reprise_code reprise_look(reprise_client* client, std::uint32_t player, float yaw, float pitch) {
  return sending(client, [&](LiveClient& live) {
    live.input(player).look(checked_number(yaw, "the yaw"), checked_number(pitch, "the pitch"));
  });
}

reprise_code reprise_aim(reprise_client* client, std::uint32_t player, float yaw, float pitch) {
  return sending(client, [&](LiveClient& live) {
    live.input(player).aim(checked_number(yaw, "the yaw"), checked_number(pitch, "the pitch"));
  });
}

reprise_code reprise_release(reprise_client* client, std::uint32_t player) {
  return sending(client, [&](LiveClient& live) { live.input(player).release(); });
}

reprise_code reprise_answer(reprise_client* client) {
  return sending(client, [](LiveClient& live) { live.answer(); });
}

reprise_code reprise_send_command(reprise_client* client, std::uint32_t player, const char* text) {
  return sending(client, [&](LiveClient& live) {
    live.need_match();
    live.need_present(player);
    live.session().send_command(required_text(text, "the command"), player);
  });
}

reprise_code reprise_command(reprise_client* client, std::uint32_t player, const char* text) {
  return sending(client, [&](LiveClient& live) {
    live.need_present(player);
    live.session().command(required_text(text, "the command"), player);
  });
}

reprise_code reprise_say(reprise_client* client, std::uint32_t player, const char* text,
                         std::uint32_t to_team) {
  return sending(client, [&](LiveClient& live) {
    live.need_present(player);
    live.session().say(required_text(text, "the chat"),
                       to_team != 0 ? Client::ChatTo::team : Client::ChatTo::all, player);
  });
}
