#include "reprise/map.hpp"

#include "maps/map_content.hpp"

namespace reprise::detail {
namespace {

std::optional<Navigation::Spot> spot_near(const MapContent& map, Vec3 point, Fixed reach = 1) {
  return map.navigation.locate(to_place(point), clamp(reach, 0, max_radius).raw(), map.mesh);
}

}  // namespace

std::shared_ptr<const Map> Map::open(std::span<const std::byte> bytes, std::string_view name) {
  return std::make_shared<const Map>(
      std::make_unique<const MapContent>(read_map_content(bytes, name)));
}

Map::Map(std::unique_ptr<const MapContent> content) : content_(std::move(content)) {}
Map::~Map() = default;

std::span<const std::byte> Map::bytes() const { return content_->bytes; }
std::uint64_t Map::hash() const { return content_->hash; }
Vec3 Map::low() const { return to_vector(widen(content_->mesh.bounds().low)); }
Vec3 Map::high() const { return to_vector(widen(content_->mesh.bounds().high)); }
std::size_t Map::triangle_count() const { return content_->mesh.facets().size(); }

Map::Triangle Map::triangle(std::size_t index) const {
  if (index >= triangle_count()) {
    fail("the map has no triangle " + std::to_string(index));
  }
  const Facet& facet = content_->mesh.facets()[index];
  return {{to_vector(facet.corner(0)), to_vector(facet.corner(1)), to_vector(facet.corner(2))},
          facet.surface};
}

std::string_view Map::name_of(Name surface) const {
  const auto found = std::ranges::find(content_->surfaces, surface,
                                       [](const std::string& text) { return Name(text); });
  return found == content_->surfaces.end() ? std::string_view() : *found;
}

std::optional<RayHit> Map::cast(const Ray& ray, Fixed radius) const {
  const RawRay raw(ray);
  const std::optional<Strike> strike = content_->mesh.cast(raw, raw_radius(radius));
  return strike ? std::optional(to_hit(raw, *strike, {})) : std::nullopt;
}

bool Map::overlaps(Vec3 centre, const Shape& shape) const {
  return content_->mesh.within(to_solid({{}, centre, shape}), 0);
}

std::optional<Vec3> Map::nearest_walkable(Vec3 point, Fixed reach) const {
  const std::optional<Navigation::Spot> spot = spot_near(*content_, point, reach);
  return spot ? std::optional(to_vector(spot->at)) : std::nullopt;
}

std::optional<Vec3> Map::random_walkable(Random& random) const {
  const std::optional<Point> point = content_->navigation.somewhere(random);
  return point ? nearest_walkable(to_vector(*point)) : std::nullopt;
}

bool Map::is_straight_walk(Vec3 from, Vec3 to) const {
  const std::optional<Navigation::Spot> start = spot_near(*content_, from);
  const std::optional<Navigation::Spot> end = spot_near(*content_, to);
  return start && end && content_->navigation.is_straight(*start, *end);
}

Route Map::route(Vec3 from, Vec3 to, std::uint32_t max_work) const {
  const std::optional<Navigation::Spot> start = spot_near(*content_, from);
  const std::optional<Navigation::Spot> end = spot_near(*content_, to);
  return start && end ? content_->navigation.route(*start, *end, max_work) : Route{};
}

}  // namespace reprise::detail
