#include "json/bindings_json.hpp"

namespace reprise {

std::vector<std::string> controls_of(const Bindings& bindings, std::size_t action) {
  std::vector<std::string> names;
  for (const Binding& binding : bindings.bindings()) {
    if (binding.action == action) {
      std::string& name = names.emplace_back(name_of(binding.control));
      if (binding.travel != Travel::whole) {
        name += binding.travel == Travel::positive ? '+' : '-';
      }
    }
  }
  return names;
}

void write_actions(JsonWriter& json, const Bindings& bindings) {
  json.begin_array();
  for (std::size_t index = 0; const ActionInfo& action : bindings.actions()) {
    json.begin_object().field("name", action.name);
    json.field("analog", action.resolution == Resolution::analog).key("controls").begin_array();
    for (const std::string& name : controls_of(bindings, index++)) {
      json.value(name);
    }
    json.end_array().end_object();
  }
  json.end_array();
}

}  // namespace reprise
