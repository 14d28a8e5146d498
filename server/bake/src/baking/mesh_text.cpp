#include "baking/mesh_text.hpp"

#include <boost/url/pct_string_view.hpp>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <sstream>

#include "codec/bytes.hpp"
#include "json/json_value.hpp"
#include "json/json_writer.hpp"
#include "reprise/error.hpp"

namespace reprise::bake {
namespace {

/// The three numbers of a vertex, without any colour.
std::string plain_vertex(std::istringstream& words) {
  std::string plain = "v";
  for (int axis = 0; axis < 3; ++axis) {
    std::string word;
    if (!(words >> word)) {
      reject("a vertex needs three numbers");
    }
    double value = 0;
    const char* end = word.data() + word.size();
    const auto read = std::from_chars(word.data() + (word[0] == '+' ? 1 : 0), end, value);
    if (read.ec != std::errc() || read.ptr != end || !std::isfinite(value)) {
      reject(in_quotes(word) + " is not a finite number; NaN and infinity are no places");
    }
    std::array<char, 32> digits;
    plain.append(" ").append(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr);
  }
  return plain;
}

void check_extensions(const JsonValue& document) {
  for (const JsonValue& name : document.has("extensionsRequired")
                                   ? document["extensionsRequired"].items()
                                   : std::vector<JsonValue>()) {
    const std::string text = name.text();
    if (text.find("_materials_") == std::string::npos &&
        text.find("_texture_") == std::string::npos && text.find("_lights_") == std::string::npos) {
      reject("it needs the extension " + in_quotes(text) + ": export it again without that");
    }
  }
}

}  // namespace

std::string plain_obj(std::string_view text) {
  std::istringstream lines{std::string(text)};
  std::istringstream words;
  std::string plain;
  std::size_t number = 0;
  try {
    for (std::string line, word; std::getline(lines, line); plain += '\n') {
      ++number;
      line.erase(0, line.find_first_not_of(" \t"));
      words.clear();
      words.str(line.substr(0, std::min(line.find(" #"), line.find("\t#"))));
      word.clear();
      words >> word;
      plain += word == "v" ? plain_vertex(words) : words.str();
    }
  } catch (const InputError& error) {
    reject("line " + std::to_string(number) + ": " + error.what());
  }
  // A very short file would be taken for none at all.
  return plain.append(32, '\n');
}

std::string plain_gltf(std::string_view text, const std::string& path) {
  const JsonValue document = JsonValue::parse(text);
  check_extensions(document);
  std::string plain = document.dump();
  for (const JsonValue& buffer :
       document.has("buffers") ? document["buffers"].items() : std::vector<JsonValue>()) {
    const std::string uri = buffer.has("uri") ? buffer["uri"].text() : "data:";
    const std::size_t at = uri.starts_with("data:") ? std::string::npos
                                                    : plain.find("\"uri\":" + buffer["uri"].dump());
    if (at != std::string::npos) {
      const auto encoded = boost::urls::make_pct_string_view(uri);
      const std::string name = encoded ? encoded->decode() : uri;
      std::string whole;
      JsonWriter(whole).value((std::filesystem::absolute(path).parent_path() / name).string());
      plain.replace(plain.find(':', at) + 1, buffer["uri"].dump().size(), whole);
    }
  }
  return plain;
}

void check_glb(std::string_view bytes) {
  // The length of the JSON comes after the file's head, and the JSON after its chunk's type.
  constexpr std::size_t length_at = 12;
  constexpr std::size_t json_at = 20;
  if (!bytes.starts_with("glTF") || bytes.size() < json_at) {
    reject("it is not a GLB file");
  }
  const auto length =
      ByteReader(std::as_bytes(std::span(bytes)).subspan(length_at)).integer<std::uint32_t>();
  check_extensions(JsonValue::parse(bytes.substr(json_at, length)));
}

}  // namespace reprise::bake
