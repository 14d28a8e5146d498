#include "bake_command.hpp"

#include <filesystem>

#include "baking/bake.hpp"
#include "console/log.hpp"
#include "console/terminal.hpp"
#include "io/files.hpp"
#include "json/json_writer.hpp"
#include "text/words.hpp"

namespace reprise::cli {
namespace {

struct BakeArguments {
  std::vector<std::string> files;
  std::string out;
  double scale = 1;
  bake::Stature walker;
};

Exit bake_map(const BakeArguments& arguments) {
  bake::Source source;
  for (const std::string& path : arguments.files) {
    refuse_to_overwrite(path, arguments.out);
    if (same_word(std::filesystem::path(path).extension().string(), ".toml")) {
      bake::add_boxes(path, source);
    } else {
      bake::add_mesh(path, arguments.scale, source);
    }
  }
  OutputFile file(arguments.out, OutputFile::Mode::atomic);
  std::vector<std::string> warnings;
  std::shared_ptr<const Map> map;
  try {
    bake::add_polygons(arguments.walker, source,
                       [&](const std::string& what) { warnings.push_back(what); });
    map = make_map(source.draft);
  } catch (const InputError& error) {
    reject("cannot bake " + quoted_path(arguments.files.front()) + ": " + error.what());
  }
  std::ranges::for_each(warnings, [](const std::string& what) { log_warning(what); });
  file.write(map->bytes());
  file.close();

  std::string line;
  JsonWriter json(line);
  json.begin_object().field("triangles", map->triangle_count());
  json.field("low", map->low()).field("high", map->high());
  json.field("polygons", source.draft.polygons.size());
  json.key("surfaces").values(std::span(source.draft.surfaces).subspan(1));
  json.field("bytes", map->bytes().size()).field("hash", hash_text(map->hash())).end_object();
  print_line(line);
  return Exit::success;
}

}  // namespace

void add_bake_command(CommandLine& line) {
  Command& command = line.add("bake", "Make a map from a mesh, or from a level's boxes",
                              "bake foundry.obj --out foundry.map\n"
                              "bake castle.glb props.toml --scale 0.01 --out castle.map");
  command.notes = "It prints JSON. A level names the map with: map = \"foundry.map\"";
  auto& arguments = command.keep<BakeArguments>();
  bake::Stature& walker = arguments.walker;
  command.argument("FILE", arguments.files, "OBJ, glTF or GLB meshes with Y up, and level files")
      .required();
  command.option("--out FILE", arguments.out, "The map").required();
  command.option("--scale X", arguments.scale, "Metres in a mesh's unit")
      .range(0.000001, 1'000'000);
  command.option("--radius M", walker.radius, "How far routes keep from walls and drops")
      .range(0, 5);
  command.option("--height M", walker.height, "The headroom that routes need").range(0.1, 12);
  command.option("--step M", walker.step, "The highest step on a route").range(0, 5);
  command.option("--slope DEGREES", walker.slope, "The steepest slope on a route").range(10, 80);
  command.option("--cell M", walker.cell, "How finely the ground is sampled").range(0.05, 10);
  command.json_flag(command.keep<bool>());
  command.run = [&arguments](const Program& /*program*/) { return bake_map(arguments); };
}

}  // namespace reprise::cli
