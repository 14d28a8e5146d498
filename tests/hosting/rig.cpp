#include "rig.hpp"

#include <algorithm>
#include <ostream>

#include "checks/verify.hpp"

namespace reprise {

std::ostream& wire::operator<<(std::ostream& stream, Farewell code) {
  return stream << name_of(code);
}

namespace test {

void Probe::send_bytes(ByteView bytes) const {
  pipe->write(pipe->up, bytes);
  if (const auto on_input = pipe->on_input) {
    on_input();
  }
}

wire::Actions Probe::frame(std::vector<InputEvent> events, Tick tick) {
  const wire::Welcome joined = welcome();
  const auto count = static_cast<std::uint16_t>(events.size());
  wire::Actions actions{.epoch = joined.epoch,
                        .frames = {{++sequence, tick, joined.seats.at(0).seat, count}},
                        .events = std::move(events)};
  send(actions);
  return actions;
}

void Probe::hang_up() const {
  pipe->up.ended = true;
  send_bytes({});
}

const std::vector<wire::ServerMessage>& Probe::messages() {
  pipe->read(pipe->down, [this](ByteView bytes) { wire::decode(bytes, messages_.emplace_back()); });
  return messages_;
}

wire::Welcome Probe::welcome() {
  if (got<wire::Welcome>().empty()) {
    throw std::runtime_error("refused: " + goodbye().reason);
  }
  return got<wire::Welcome>().front();
}

wire::Goodbye Probe::goodbye() {
  if (got<wire::Goodbye>().empty() || connected()) {
    throw std::runtime_error("the connection did not end with a Goodbye");
  }
  return got<wire::Goodbye>().front();
}

wire::Hello Probe::reclaim() {
  const wire::Welcome joined = welcome();
  wire::Hello hello{.match = joined.match};
  for (const wire::SeatGrant& grant : joined.seats) {
    hello.seats.push_back({.seat = grant.seat, .secret = grant.secret});
  }
  return hello;
}

Rig::Rig(HostConfig given, std::span<const Game> played, std::size_t threads)
    : config(std::move(given)), games(played), random_(config.plan.setup.seed), alarms_(threads) {
  start(false);
}

void Rig::crash() {
  host.reset();
  disk.lose_unwritten();
}

void Rig::take_over(Bytes activity) {
  start(false, {remembered_, Inheritance::Death{"crashed: Aborted", std::move(activity)}});
}

void Rig::start(bool resume, const Inheritance& inherited) {
  remembered_ = inherited.remembered;
  std::vector<HostThread> threads;
  for (Instant& alarm : alarms_) {
    alarm = now;
    threads.push_back({threads.size()});
  }
  finished = false;
  host.emplace(
      games, config,
      hosting::Environment{.now = [this] { return now; },
                           .thread_usage = [this] { return usage; },
                           .unix_time = [] { return rig_unix_time; },
                           .random = [this] { return random_(); },
                           .threads = threads,
                           .request_wake = [this](std::size_t thread) { alarms_[thread] = now; },
                           .activity = [this] { return activity_; },
                           .remember =
                               [this](const std::string& name, const std::string& value) {
                                 remembered_[name] = value;
                                 if (value.empty()) {
                                   remembered_.erase(name);
                                 }
                               },
                           .observer = [this](const HostEvent& event) { events.push_back(event); },
                           .storage = records ? &disk : nullptr,
                           .key = key});
  host->begin(resume, inherited);
}

void Rig::run_for(Instant time) {
  const Instant end = now + time;
  while (host && now <= end) {
    const auto alarm = std::ranges::min_element(alarms_);
    if (const Instant work = disk.next_work(); work <= std::min(*alarm, end)) {
      now = std::max(now, work);
      disk.advance();
      continue;
    }
    if (*alarm > end) {
      break;
    }
    now = std::max(now, std::exchange(*alarm, Instant::max()));
    const std::optional<Instant> next =
        host->wake(static_cast<std::size_t>(alarm - alarms_.begin()));
    finished = !next;
    *alarm = next ? std::min(*alarm, *next + oversleep) : Instant::max();
  }
  now = std::max(now, end);
}

void Rig::run_ticks(Tick count) {
  const auto listing = host->listings().at(0);
  const Instant give_up = now + count * 1s;
  for (const Tick goal = listing->tick + count; listing->tick < goal;) {
    REQUIRE(now < give_up);
    run_for(4ms);
  }
}

Probe Rig::connect(const std::string& address) {
  const auto pipe = std::make_shared<Pipe>(now);
  pipe->address = address;
  host->accept(server_end(pipe));
  return Probe(pipe);
}

Probe Rig::greet(const wire::Hello& hello) {
  Probe probe = connect();
  probe.send(hello);
  settle();
  return probe;
}

Probe Rig::join(const std::string& name, const std::string& match, SeatId seat) {
  return greet({.match = match, .seats = {{name, seat}}});
}

void Rig::order(const std::string& match, const std::function<void(hosting::Match&)>& work) {
  host->visit(match, [&work](hosting::Match* found) {
    REQUIRE(found != nullptr);
    work(*found);
  });
  settle();
}

std::vector<TickRecord> Rig::finish() {
  host->stop();
  settle();
  const Source replay = Source::memory(disk.only_file());
  const Verdict verdict = verify_replay(replay, games);
  INFO(verdict.message);
  REQUIRE(name_of(verdict.status) == "ok");
  return records_of(replay);
}

std::vector<HostEvent> Rig::reported(HostEvent::Kind kind) const {
  std::vector<HostEvent> found;
  std::ranges::copy_if(events, std::back_inserter(found),
                       [kind](const HostEvent& event) { return event.kind == kind; });
  return found;
}

InputEvent key_down(std::string_view key) { return InputEvent::down(control(key)); }
InputEvent key_up(std::string_view key) { return InputEvent::up(control(key)); }

std::vector<TickRecord> records_of(const Source& replay) {
  std::vector<TickRecord> records;
  for (ReplayReader reader(replay); reader.next();) {
    records.push_back(reader.record());
  }
  return records;
}

std::vector<Tick> ticks_of(const std::vector<TickRecord>& records, const InputEvent& event) {
  std::vector<Tick> ticks;
  for (Tick tick = 0; tick < records.size(); ++tick) {
    const auto count = std::ranges::count(records[tick].events, event, &SeatEvent::event);
    ticks.insert(ticks.end(), static_cast<std::size_t>(count), tick);
  }
  return ticks;
}

std::vector<Tick> ticks_of(const std::vector<TickRecord>& records, SeatChange::Verb verb) {
  std::vector<Tick> ticks;
  for (Tick tick = 0; tick < records.size(); ++tick) {
    const auto count = std::ranges::count(records[tick].changes, verb, &SeatChange::verb);
    ticks.insert(ticks.end(), static_cast<std::size_t>(count), tick);
  }
  return ticks;
}

}  // namespace test
}  // namespace reprise
