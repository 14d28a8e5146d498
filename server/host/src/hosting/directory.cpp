#include "hosting/directory.hpp"

#include <algorithm>
#include <array>
#include <ctime>

#include "access/ip_address.hpp"
#include "json/json_writer.hpp"

namespace reprise::hosting {

Directory::Directory(const Context& context)
    : context_(context),
      usual_size_(size_of(context.config.plan, context.games)),
      served_(context.config.limits.repeat),
      metadata_(context.config.metadata) {}

Directory::Placement Directory::place(Arrival& arrival) {
  if (arrival.hello.listening) {
    results_.refuse_if_ended(arrival.hello.listening->match_id);
  }
  if (arrival.spectates()) {
    return {place_spectator(arrival)};
  }
  if (!arrival.reclaims()) {
    return place_player(arrival);
  }
  std::shared_ptr<Listing> listing = find(arrival.hello.match);
  if (const auto failed = failures_.find(arrival.hello.match);
      !listing && failed != failures_.end()) {
    throw Refusal(wire::Farewell::game_error, failure_notice(failed->second));
  }
  if (!listing && refused_.contains(arrival.hello.match)) {
    throw Refusal(suspension_goodbye().code,
                  "this build of the server cannot resume match " + in_quotes(arrival.hello.match));
  }
  if (!listing) {
    throw Refusal(wire::Farewell::seat_lost,
                  "match " + in_quotes(arrival.hello.match) + " is no longer running");
  }
  return {std::move(listing)};
}

std::shared_ptr<Listing> Directory::place_spectator(const Arrival& arrival) {
  const std::string& name = arrival.hello.match;
  std::shared_ptr<Listing> listing =
      name.empty() && !listings_.empty() ? listings_.front() : find(name);
  if (!listing) {
    throw Refusal(wire::Farewell::no_such_match, name.empty()
                                                     ? "there is no match to watch"
                                                     : "there is no match " + in_quotes(name));
  }
  if (listing->is_banned(arrival.user_id())) {
    throw ban_refusal(listing->label.name);
  }
  if (const std::size_t limit = context_.config.limits.spectators; !listing->add_spectator(limit)) {
    throw Refusal(wire::Farewell::match_full, "match " + in_quotes(listing->label.name) +
                                                  " is at its limit of " + std::to_string(limit) +
                                                  " spectators");
  }
  return listing;
}

/// The newest match that has a place for the user, among those that it asks for.
std::shared_ptr<Listing> Directory::expecting(const Arrival& arrival) const {
  const std::string user = arrival.user_id();
  if (!arrival.hello.match.empty()) {
    const std::shared_ptr<Listing> named = find(arrival.hello.match);
    return named && named->has_place_for(user) ? named : nullptr;
  }
  const auto found = std::find_if(listings_.rbegin(), listings_.rend(), [&](const auto& listing) {
    return !user.empty() && listing->has_place_for(user);
  });
  return found == listings_.rend() ? nullptr : *found;
}

Directory::Placement Directory::place_player(Arrival& arrival) {
  wire::Hello& hello = arrival.hello;
  const std::string address = arrival.peer->connection().address();
  const std::string user = arrival.user_id();
  const auto reserve = [&](Listing& listing) {
    Listing::Reservation reservation = listing.reserve(hello.seats, user);
    arrival.returns = reservation.returns;
    return std::move(reservation.problem);
  };
  if (const std::shared_ptr<Listing> own = expecting(arrival)) {
    if (const std::optional<std::string> problem = reserve(*own)) {
      throw Refusal(wire::Farewell::match_full, *problem);
    }
    return {own};
  }
  if (draining_) {
    throw Refusal(wire::Farewell::server_full, "the server is draining, and takes no new players");
  }
  const std::shared_ptr<Listing> named = find(hello.match);
  if (named && named->is_banned(user)) {
    throw ban_refusal(named->label.name);
  }
  std::optional<std::string> no_room;
  for (const std::shared_ptr<Listing>& listing : listings_) {
    const bool is_open = !listing->label.by_name_only && !listing->paused;
    if (hello.match.empty() ? is_open && !listing->is_banned(user) : listing == named) {
      no_room = reserve(*listing);
      if (!no_room) {
        return {listing};
      }
    }
  }

  const HostConfig& config = context_.config;
  if (no_room && (named || !config.create_on_join || quota_is_spent(listings_.size()))) {
    throw Refusal(wire::Farewell::match_full, *no_room);
  }
  if (!config.create_on_join) {
    throw Refusal(wire::Farewell::no_such_match,
                  hello.match.empty() ? "there is no match to join"
                                      : "there is no match " + in_quotes(hello.match));
  }
  MatchLabel label =
      new_label(hello.match, game_of(config.plan, context_.games), usual_size_.seats);
  check_may_start(address);
  label.by_name_only = !hello.match.empty();
  label.starter = subscriber_of(address);
  const std::shared_ptr<Listing> listing = add(std::move(label));
  if (const std::optional<std::string> never_fits = reserve(*listing)) {
    remove(*listing, false);
    throw Refusal(wire::Farewell::match_full, *never_fits);
  }
  return {listing, true};
}

void Directory::check_may_start(const std::string& address) const {
  const Limits& limits = context_.config.limits;
  const std::size_t kept = std::min(limits.operator_matches, limits.matches / 4);
  if (listings_.size() + kept >= limits.matches) {
    throw Refusal(wire::Farewell::server_full, "the server is at its limit of " +
                                                   std::to_string(limits.matches - kept) +
                                                   " matches that players may start");
  }
  const auto started = std::ranges::count(
      listings_, subscriber_of(address),
      [](const auto& listing) { return std::string_view(listing->label.starter); });
  if (static_cast<std::size_t>(started) >= limits.matches_per_address &&
      (limits.limit_loopback || !is_loopback(address))) {
    throw Refusal(wire::Farewell::server_full,
                  "one address may start " + std::to_string(limits.matches_per_address) +
                      " matches at most (the limit matches_per_address)");
  }
}

std::shared_ptr<Listing> Directory::open(const std::string& name, const Game& game, int seat_count,
                                         const Booking& booking) {
  if (find(name)) {
    throw Refusal(wire::Farewell::bad_name, "there is a match " + in_quotes(name) + " already");
  }
  MatchLabel label = new_label(name, game, seat_count);
  Metadata common = std::exchange(label.booking, booking).metadata;
  label.booking.metadata.merge(common);
  if (!booking.roster.empty()) {
    label.by_name_only = true;
    label.step.players = label.step.enabled ? static_cast<int>(booking.roster.size()) : 0;
  }
  return add(std::move(label));
}

std::optional<ServedRequest> Directory::served(const RequestMark& request) const {
  if (request.key.empty()) {
    return std::nullopt;
  }
  std::optional<ServedRequest> found;
  if (const ServedRequest* ended = served_.find(request.key, context_.environment.unix_time())) {
    found = *ended;
  }
  for (const std::shared_ptr<Listing>& listing : listings_) {
    if (const MatchLabel& label = listing->label; label.booking.request.key == request.key) {
      found = {label.booking.request, label.name, label.id};
    }
  }
  if (found && found->mark.content != request.content) {
    throw Refusal(
        wire::Farewell::bad_message,
        "that Idempotency-Key came with another body, and made match " + in_quotes(found->match));
  }
  return found;
}

void Directory::set_metadata(Metadata metadata) {
  metadata_ = std::move(metadata);
  metadata_.insert(context_.config.metadata.begin(), context_.config.metadata.end());
}

MatchLabel Directory::new_label(const std::string& name, const Game& game, int seat_count) {
  const HostConfig& config = context_.config;
  if (draining_ || quota_is_spent(listings_.size())) {
    throw Refusal(wire::Farewell::server_full, "the server will start no more matches");
  }
  if (listings_.size() >= config.limits.matches) {
    throw Refusal(
        wire::Farewell::server_full,
        "the server is at its limit of " + std::to_string(config.limits.matches) + " matches");
  }
  if (!thread_with_room()) {
    throw Refusal(wire::Farewell::server_full,
                  "each of the server's threads is taken up by a match that is past the limit "
                  "match_load_percent");
  }
  MatchLabel label{.name = name,
                   .id = new_id(),
                   .game = game.name,
                   .tick_rate = game.tick_rate,
                   .seat_count = seat_count,
                   .step = config.step,
                   .booking = {metadata_}};
  while (label.name.empty() || find(label.name)) {
    label.name = "match-" + std::to_string(++last_number_);
  }
  return label;
}

std::string Directory::new_id() const {
  const auto seconds = static_cast<std::time_t>(context_.environment.unix_time());
  std::tm utc{};
  gmtime_r(&seconds, &utc);
  std::array<char, 32> date{};
  const std::size_t size = std::strftime(date.data(), date.size(), "%Y%m%d-%H%M%S-", &utc);
  return std::string(date.data(), size) + hash_text(context_.environment.random()).substr(0, 8);
}

/// The least busy. A heavy match is left alone on its own, since company would end it.
std::optional<std::size_t> Directory::thread_with_room() const {
  constexpr std::size_t full = SIZE_MAX / 2;
  std::vector<std::size_t> load(context_.environment.threads.size());
  for (const std::shared_ptr<Listing>& listing : listings_) {
    std::size_t& matches = load[listing->label.thread];
    matches = listing->fills_thread ? full : matches + 1;
  }
  const auto least = std::ranges::min_element(load);
  return *least < full ? std::optional(static_cast<std::size_t>(least - load.begin()))
                       : std::nullopt;
}

std::shared_ptr<Listing> Directory::add(MatchLabel label) {
  failures_.erase(label.name);
  refused_.erase(label.name);
  label.thread = thread_with_room().value_or(0);
  return listings_.emplace_back(std::make_shared<Listing>(std::move(label)));
}

void Directory::remove(const Listing& listing, bool counts) {
  std::erase_if(listings_, [&](const auto& listed) { return listed.get() == &listing; });
  ended_ += counts ? 1 : 0;
}

std::shared_ptr<Listing> Directory::find(std::string_view name) const {
  const auto found = std::ranges::find_if(listings_, [name](const auto& listing) {
    return listing->label.name == name || listing->label.id == name;
  });
  return found == listings_.end() ? nullptr : *found;
}

bool Directory::quota_is_spent(std::size_t matches) const {
  return context_.config.matches != 0 && ended_ + matches >= context_.config.matches;
}

bool Directory::exhausted() const {
  const bool gone_idle = context_.config.stop_when_idle && ended_ != 0;
  return listings_.empty() && (draining_ || gone_idle || quota_is_spent(0));
}

}  // namespace reprise::hosting
