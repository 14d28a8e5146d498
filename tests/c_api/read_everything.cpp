#include "read_everything.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdio>
#include <span>
#include <string_view>
#include <utility>

namespace reprise::test {
namespace {

class EverythingReader {
 public:
  EverythingReader(reprise_client* client, std::uint64_t& sum) : client_(client), sum_(sum) {}

  reprise_code read() {
    const auto info = get<reprise_info>(reprise_get_info);
    touch({info.problem, info.farewell, info.match, info.game, info.touch_layout});
    get<reprise_stats>(reprise_get_stats);
    read_scene();
    for (std::uint32_t at = 0; at < info.seat_count; ++at) {
      touch({get<reprise_seat>(reprise_get_seat, at).claim});
      get<reprise_view>(reprise_get_view, at, 0.016);
    }
    for (std::uint32_t at = 0; at < info.player_count; ++at) {
      const auto player = get<reprise_player>(reprise_get_player, at);
      touch({player.name});
      get<reprise_view>(reprise_get_view_of, player.controller, 0.016);
    }
    for (std::uint32_t at = 0; at < info.action_count; ++at) {
      touch({get<reprise_action>(reprise_get_action, at).controls});
    }
    for (std::uint32_t at = 0; at < info.field_count; ++at) {
      read_field(get<reprise_field>(reprise_get_field, at), info.event_count);
    }
    for (std::uint32_t at = 0; at < info.chat_count; ++at) {
      touch({get<reprise_chat>(reprise_get_chat, at).text});
    }
    for (std::uint32_t at = 0; at < info.standing_count; ++at) {
      touch({get<reprise_standing>(reprise_get_standing, at).name});
    }
    return lowest_;
  }

 private:
  template <class Struct, class Getter, class... Which>
  Struct get(Getter getter, Which... which) {
    Struct value{.size = sizeof(Struct)};
    note(getter(client_, which..., &value));
    return value;
  }

  void note(reprise_code code) { lowest_ = std::min(lowest_, code); }

  void touch(std::initializer_list<const char*> texts) {
    for (const char* text : texts) {
      sum_ += text == nullptr ? 0 : std::string_view(text).size();
    }
  }

  void read_scene() {
    const auto scene = get<reprise_scene>(reprise_get_scene);
    for (std::size_t at = 0; at < scene.count; ++at) {
      const char* name = nullptr;
      note(reprise_get_name(client_, scene.classes[at], &name));
      touch({name});
      sum_ += scene.flags[at] + std::bit_cast<std::uint32_t>(scene.shapes[(7 * at) + 6]) +
              std::bit_cast<std::uint32_t>(scene.rotations[(4 * at) + 3]);
    }
  }

  void read_field(const reprise_field& field, std::uint32_t events) {
    const bool is_text = field.kind == REPRISE_KIND_TEXT;
    const char* text = nullptr;
    double number = 0;
    if (std::string_view(field.scope) == "event") {
      for (std::uint32_t at = 0; at < events; ++at) {
        if (get<reprise_event>(reprise_get_event, at).name == std::string_view(field.component)) {
          note(reprise_get_event_text(client_, at, field.path, &text));
          note(is_text ? REPRISE_OK : reprise_get_event_number(client_, at, field.path, &number));
          touch({text});
        }
      }
      return;
    }
    std::array<char, 256> name{};
    std::snprintf(name.data(), name.size(), "%s.%s", field.component, field.path);
    const std::uint32_t* ids = nullptr;
    std::uint32_t count = 0;
    note(reprise_get_entities(client_, field.component, &ids, &count));
    for (const std::uint32_t id : std::span(ids, std::min(count, 3U))) {
      note(is_text ? REPRISE_OK : reprise_get_number(client_, id, name.data(), &number));
      note(reprise_get_text(client_, id, name.data(), &text));
      touch({std::exchange(text, nullptr)});
    }
  }

  reprise_client* client_;
  std::uint64_t& sum_;
  reprise_code lowest_ = REPRISE_OK;
};

}  // namespace

reprise_code read_everything(reprise_client* client, std::uint64_t& sum) {
  return EverythingReader(client, sum).read();
}

}  // namespace reprise::test
