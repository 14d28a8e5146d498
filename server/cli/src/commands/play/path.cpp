#include "commands/commands.hpp"
#include "console/log.hpp"
#include "console/terminal.hpp"
#include "io/map_file.hpp"
#include "json/json_writer.hpp"

namespace reprise::cli {
namespace {

struct PathArguments {
  std::string map;
  std::string from;
  std::string to;
};

Vec3 read_point(const std::string& option, const std::string& text) {
  std::vector<std::optional<Fixed>> parts;
  for (std::size_t at = 0; at <= text.size();) {
    const std::size_t end = std::min(text.find(',', at), text.size());
    const std::size_t first = std::min(text.find_first_not_of(' ', at), end);
    const std::string part = text.substr(first, end - first);
    parts.push_back(parse_fixed(part.substr(0, part.find_last_not_of(' ') + 1)));
    at = end + 1;
  }
  if (parts.size() != 3 || std::ranges::count(parts, std::optional<Fixed>()) != 0) {
    reject(option + ": expected three numbers as X,Y,Z, but got " + in_quotes(text));
  }
  return {parts[0].value_or(0), parts[1].value_or(0), parts[2].value_or(0)};
}

Exit print_path(const PathArguments& arguments) {
  const Vec3 from = read_point("--from", arguments.from);
  const Vec3 to = read_point("--to", arguments.to);
  const std::shared_ptr<const Map> map = read_map_file(arguments.map);
  for (const Vec3 end : {from, to}) {
    if (!map->nearest_walkable(end)) {
      const std::optional<Vec3> nearest = map->nearest_walkable(end, 100);
      log_warning("there is no walkable ground at " + to_string(end) +
                  (nearest ? "; the nearest is " + to_string(*nearest) : ""));
    }
  }
  const Route route = map->route(from, to);
  const bool found = route.outcome == Route::Outcome::found;
  std::string line;
  JsonWriter json(line);
  json.begin_object().field("found", found).key("points").begin_array();
  for (const Vec3 point : route.points) {
    json.value(point);
  }
  json.end_array().end_object();
  print_line(line);
  return found ? Exit::success : Exit::check_failed;
}

}  // namespace

void add_path_command(CommandLine& line) {
  Command& command =
      line.add("path", "Find a way across a map", "path foundry.map --from -14,0,10 --to 14,4,-10");
  command.notes = "It prints JSON, and exits with 1 if there is no way.";
  auto& arguments = command.keep<PathArguments>();
  command.argument("MAP", arguments.map, "A map from `reprise bake`").required();
  command.option("--from X,Y,Z", arguments.from, "Where to start").required();
  command.option("--to X,Y,Z", arguments.to, "Where to go").required();
  command.json_flag(command.keep<bool>());
  command.run = [&arguments](const Program& /*program*/) { return print_path(arguments); };
}

}  // namespace reprise::cli
