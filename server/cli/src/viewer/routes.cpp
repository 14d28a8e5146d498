#include "viewer/routes.hpp"

#include <boost/algorithm/string.hpp>
#include <charconv>

#include "viewer/clips.hpp"
#include "viewer/scans.hpp"

namespace reprise::viewer {
namespace {

/// One request about a replay.
class Query {
 public:
  Query(const HttpRequest& request, Shelf& shelf) : request_(&request), shelf_(&shelf) {}

  bool has(const std::string& name) const { return request_->query.contains(name); }
  std::string text(const std::string& name) const {
    return has(name) ? request_->query.at(name) : "";
  }
  template <class Whole = Tick>
  Whole number(const std::string& name) const {
    const std::string given = text(name);
    Whole value = 0;
    const auto [end, error] = std::from_chars(given.data(), given.data() + given.size(), value);
    if (error != std::errc() || end != given.data() + given.size()) {
      reject(in_quotes(name) + " must be a whole number, and not " + in_quotes(given));
    }
    return value;
  }
  std::vector<std::string> lines(const std::string& name) const {
    std::vector<std::string> parts;
    return boost::split(parts, text(name), boost::is_any_of("\n"));
  }

  const Shelf::Entry& entry() const { return shelf_->find(text("file")); }
  ReplayViewer& viewer() const { return shelf_->open(entry()); }
  Run& run() const { return viewer().run(has("run") ? number("run") : 0); }
  Scan scan() const { return {number("from"), number("end")}; }

 private:
  const HttpRequest* request_;
  Shelf* shelf_;
};

std::string outline_answer(const Query& query) {
  std::string text;
  JsonWriter json(text);
  query.viewer().write_outline(json.begin_object().field("fileName", query.entry().name));
  json.end_object();
  return text;
}

std::string run_answer(const Query& query) {
  const Run& run = query.run();
  // A file holds the maps of its own levels, but not those of the game's.
  Maps maps = run.maps();
  return encode_run(run.description(), maps.empty() ? query.viewer().run(0).maps() : maps,
                    run.marks);
}

std::string clip_answer(const Query& query) {
  const auto seat = query.has("seat") ? std::optional(query.number<SeatId>("seat")) : std::nullopt;
  return encode_clip(clip_of(query.run(), query.number("from"), query.number("count"), seat));
}

std::string plot_answer(const Query& query) {
  const bool of_player = query.has("player");
  return plot(query.run(), query.scan(),
              {query.text("field"), query.number(of_player ? "player" : "key"), of_player,
               query.number("step")});
}

}  // namespace

void serve_shelf(HttpServer& http, Shelf& shelf) {
  const auto route = [&](const std::string& name, std::function<std::string(const Query&)> given) {
    http.route("GET", "/replay/" + name, [&shelf, answer = std::move(given)](const auto& request) {
      const Query query(request, shelf);
      if (query.has("id") && query.text("id") != shelf.id()) {
        return HttpResponse::error(409, "the viewer has been started again");
      }
      // The next `view` may show another file at the same address.
      return HttpResponse{.content_type = "application/octet-stream",
                          .body = answer(query),
                          .headers = {{"Cache-Control", "no-store"}}};
    });
  };
  route("id", [&shelf](const Query& /*query*/) { return shelf.id(); });
  route("list", [&shelf](const Query& /*query*/) { return shelf.listing(); });
  route("outline", outline_answer);
  route("run", run_answer);
  route("clip", clip_answer);
  route("plot", plot_answer);
  route("paths", [](const Query& query) { return trace_paths(query.run(), query.scan()); });
  route("events", [](const Query& query) {
    return find_events(query.run(), query.scan(), {query.lines("kinds"), query.lines("words")});
  });
}

}  // namespace reprise::viewer
