#include <map>

#include "codec/bytes.hpp"
#include "matches/local_feed.hpp"
#include "network/pilot.hpp"
#include "replica/replica_tables.hpp"
#include "replica/snapshot_decoder.hpp"
#include "replication/replicator.hpp"
#include "reprise/games.hpp"
#include "reprise/testing.hpp"
#include "state/packed_rows.hpp"
#include "support/catch.hpp"
#include "world/inspection.hpp"

namespace reprise::test {

struct Purse {
  std::int32_t shown = 1;
  std::int32_t own = 2;
  std::int32_t hidden = 3;
  Random dice{4};
};
REPRISE_COMPONENT(Purse, shown, own, hidden, dice)
REPRISE_REPLICATE(Purse, shown, dice)
REPRISE_REPLICATE_TO_OWNER(Purse, own)

namespace {

constexpr ByteBudget unlimited{0, 0};
const std::string flawless;

/// A feed with a client at the other end of a perfect link.
struct Subscriber {
  Subscriber(const Simulation& simulation, std::vector<SeatId> given, ByteBudget budget = unlimited)
      : seats(given),
        feed(std::move(given), false, budget),
        decoder(Replica(simulation.description())) {}

  std::size_t update(Replicator& replicator) {
    const Delta delta = replicator.encode(feed);
    REQUIRE(decoder.decode(delta.tick, delta.baseline, delta.payload));
    return delta.payload.size();
  }
  const Replica& replica() const { return decoder.newest(); }

  std::vector<SeatId> seats;
  Feed feed;
  SnapshotDecoder decoder;
};

/// The first place where a replica is not what docs/replication.md promises, if there is one.
/// It works from the simulation's tables and shares no code with the encoder.
std::string first_flaw(const Simulation& simulation, const Replica& replica,
                       const std::vector<SeatId>& seats) {
  for (std::size_t index = 0; index < simulation.description().tables.size(); ++index) {
    const TableDescription& table = simulation.description().tables[index];
    const TableView truth = inspection::table(simulation, index);
    const std::size_t row_size = packed_size(table.row);
    std::size_t rows_due = 0;
    for (std::size_t at = 0; at < truth.keys.size(); ++at) {
      const EntityId entity{truth.keys[at]};
      const bool owns =
          table.scope == Scope::entity &&
          std::ranges::count(seats, inspection::owner(simulation, entity).value_or(no_seat)) != 0;
      const auto is_sent = [&](const Leaf& leaf) {
        return leaf.audience == Audience::everyone || (owns && leaf.audience == Audience::owner);
      };
      if (std::ranges::none_of(ReplicaTables(replica).leaves(index), is_sent)) {
        continue;
      }
      ++rows_due;
      const std::byte* real = truth.rows.data() + (at * row_size);
      const std::byte* held = ReplicaTables(replica).row(index, entity);
      if (held == nullptr) {
        return table.row.name + " lacks a row";
      }
      const bool rounded = table.row.name == "Transform" && !owns &&
                           simulation.world().has<Character>(entity) &&
                           simulation.world().controller_of({entity});
      for (const Leaf& leaf : ReplicaTables(replica).leaves(index)) {
        bool right = std::memcmp(real + leaf.offset, held + leaf.offset, leaf.size) == 0;
        if (!is_sent(leaf)) {
          right = std::count(held + leaf.offset, held + leaf.offset + leaf.size, std::byte{0}) ==
                  leaf.size;
        } else if (rounded) {
          const std::int64_t error = read_leaf(leaf, real) - read_leaf(leaf, held);
          right = leaf.kind == Kind::angle ? std::abs(Angle::from_steps(error).steps()) <= 8
                                           : std::abs(error) <= 128;
        }
        if (!right) {
          return table.row.name + '.' + leaf.path + " is wrong";
        }
      }
    }
    if (ReplicaTables(replica).table(index).keys.size() != rows_due) {
      return table.row.name + " has rows too many";
    }
  }
  return {};
}

/// Three seats among AI players, through kills, respawns and changes of level.
TestMatch busy_match() {
  TestMatch match(games::arena(), {.seed = 3,
                                   .bots = 5,
                                   .settings = {{"size", "16"},
                                                {"warmup", "0.2"},
                                                {"damage", "100"},
                                                {"rounds", "9"},
                                                {"time_limit", "4"}}});
  for (SeatId seat = 0; seat < 3; ++seat) {
    match.join(seat, "Zoë " + std::to_string(seat));
  }
  return match;
}

void fly(TestMatch& match, Pilot& pilot, int ticks) {
  for (int tick = 0; tick < ticks; ++tick) {
    for (const InputEvent& event : pilot.next()) {
      match.send(0, event);
    }
    match.step();
  }
}

struct PurseMode : GameMode {
  void player_added(World& world, ControllerId player) const override { world.set<Purse>(player); }
  /// Nobody is sent another's pawn beyond ten metres east.
  bool visible(const World& world, SeatId seat, EntityId entity,
               ComponentType /*component*/) const override {
    const auto* owner = world.find<Possession>(entity);
    return owner == nullptr || world.get<Controller>(owner->controller).seat == seat ||
           world.get<Transform>(entity).position.x < 10;
  }
};

Game purse_game() {
  Game game("purses");
  game.bindings.move_and_look();
  game.components<Purse>().mode<PurseMode>();
  return game;
}

Bytes payload_of(std::initializer_list<std::uint64_t> varints) {
  Bytes bytes;
  for (const std::uint64_t number : varints) {
    ByteWriter(bytes).varint(number);
  }
  return bytes;
}

}  // namespace

TEST_CASE("Each client holds just the state that it may see, after every snapshot") {
  TestMatch match = busy_match();
  const Simulation& simulation = match.simulation();
  Replicator replicator(simulation);
  std::vector<Subscriber> clients{{simulation, {0}}, {simulation, {1, 2}}, {simulation, {}}};
  LocalFeed local(simulation, {0});
  Pilot pilot(1);
  for (int snapshot = 0; snapshot < 200; ++snapshot) {
    if (snapshot == 50) {
      clients.emplace_back(simulation, std::vector<SeatId>{3});
      match.join(3);
    } else if (snapshot == 120) {
      match.send({SeatChange::Verb::leave, 2});
    }
    fly(match, pilot, 3);
    for (Subscriber& client : clients) {
      client.update(replicator);
      REQUIRE(first_flaw(simulation, client.replica(), client.seats) == flawless);
    }
    REQUIRE((local.update().image() == clients[0].replica().image()));
  }
  CHECK(clients[2].replica().value({}, "Series", "round") >= 3);
  CHECK(clients[0].replica().player(0)->state.name.view() == "Zoë 0");
}

TEST_CASE("On a lossy link each snapshot builds on one that the client has acknowledged") {
  const int acknowledgement_delay = GENERATE(0, 4, 40);
  const bool forgets = GENERATE(false, true);
  TestMatch match = busy_match();
  Replicator replicator(match.simulation());
  Feed feed({0}, true, unlimited);
  SnapshotDecoder decoder{Replica(match.simulation().description())};
  std::multimap<int, Tick> acknowledgements;
  Pilot pilot(2);
  Random random(7);
  int deltas = 0;
  for (int snapshot = 0; snapshot < 150; ++snapshot) {
    fly(match, pilot, 3);
    const Delta delta = replicator.encode(feed);
    if (random.chance(0.7_fx)) {
      REQUIRE(decoder.decode(delta.tick, delta.baseline, delta.payload));
      REQUIRE_FALSE(decoder.decode(delta.tick, delta.baseline, delta.payload));
      REQUIRE(first_flaw(match.simulation(), decoder.newest(), {0}) == flawless);
      acknowledgements.emplace(snapshot + acknowledgement_delay + random.integer(0, 3), delta.tick);
      deltas += delta.baseline ? 1 : 0;
    }
    for (auto [due, end] = acknowledgements.equal_range(snapshot); due != end; ++due) {
      feed.acknowledge(due->second);
    }
    feed.acknowledge(delta.tick + 1);
    if (forgets) {
      replicator.forget_before(feed.oldest_needed());
    }
  }
  // An acknowledgement that is older than the history is of no use.
  CHECK((acknowledgement_delay < 30 ? deltas > 80 : deltas == 0));
}

TEST_CASE("Clients that pass in and out of their budgets always catch up with the state") {
  const bool lossy = GENERATE(false, true);
  const std::uint32_t bytes = GENERATE(60U, 150U, 400U);
  TestMatch match = busy_match();
  Replicator replicator(match.simulation());
  struct Link {
    std::vector<SeatId> seats;
    Feed feed;
    SnapshotDecoder decoder;
    std::multimap<int, Tick> acknowledgements{};
  };
  std::vector<Link> links;
  for (const std::vector<SeatId>& seats : {std::vector<SeatId>{0}, {1, 2}, {}}) {
    links.push_back({seats, Feed(seats, lossy, {bytes, bytes}),
                     SnapshotDecoder(Replica(match.simulation().description()))});
  }
  Pilot pilot(4);
  Random random(bytes);
  int whole = 0;
  int trimmed = 0;
  for (int snapshot = 0; snapshot < 500; ++snapshot) {
    fly(match, pilot, 1);
    for (Link& link : links) {
      Delta delta = replicator.encode(link.feed);
      delta = lossy && random.chance(0.05_fx) ? replicator.encode(link.feed) : delta;
      const bool is_cut = snapshot >= 200 && snapshot < 240;
      if (!lossy || (!is_cut && random.chance(0.8_fx))) {
        REQUIRE(link.decoder.decode(delta.tick, delta.baseline, delta.payload));
        link.acknowledgements.emplace(snapshot + random.integer(0, 3), delta.tick);
        if (link.feed.stale_rows() == 0) {
          REQUIRE(first_flaw(match.simulation(), link.decoder.newest(), link.seats) == flawless);
        }
        ++(link.feed.stale_rows() == 0 ? whole : trimmed);
      }
      for (auto [due, end] = link.acknowledgements.equal_range(snapshot); due != end; ++due) {
        link.feed.acknowledge(due->second);
      }
    }
  }
  CHECK(whole > 20);
  CHECK(trimmed > 5);
}

TEST_CASE("A client whose baseline has been forgotten is sent the whole state") {
  TestMatch match = busy_match();
  Replicator replicator(match.simulation());
  Subscriber prompt(match.simulation(), {0});
  Subscriber late(match.simulation(), {1});
  Pilot pilot(3);
  fly(match, pilot, 3);
  late.update(replicator);
  fly(match, pilot, 3);
  prompt.update(replicator);
  replicator.forget_before(prompt.feed.oldest_needed());

  fly(match, pilot, 3);
  CHECK(replicator.encode(prompt.feed).baseline);
  const Delta delta = replicator.encode(late.feed);
  CHECK_FALSE(delta.baseline);
  REQUIRE(late.decoder.decode(delta.tick, delta.baseline, delta.payload));
  CHECK(first_flaw(match.simulation(), late.replica(), late.seats) == flawless);
}

TEST_CASE("Private fields, random streams and hidden actors are not sent") {
  TestMatch match(purse_game());
  const ControllerId ada = match.join(0);
  const ControllerId bob = match.join(1);
  Replicator replicator(match.simulation());
  Subscriber client(match.simulation(), {0});
  client.update(replicator);

  const Purse own = client.replica().find<Purse>(ada).value();
  CHECK((own.shown == 1 && own.own == 2 && own.hidden == 0 && own.dice == Random()));
  const Purse other = client.replica().find<Purse>(bob).value();
  CHECK((other.shown == 1 && other.own == 0 && other.hidden == 0));

  for (const int east : {20, 5, 30}) {
    match.world().move(match.world().pawn_of(ada), {east, 0, 5});
    match.world().move(match.world().pawn_of(bob), {east, 0, 0});
    match.step();
    client.update(replicator);
    CHECK(client.replica().player(0)->transform.has_value());
    CHECK(client.replica().player(1)->transform.has_value() == (east < 10));
  }
}

TEST_CASE("A pawn's private fields follow it to its new owner") {
  TestMatch match(games::arena());
  const ControllerId ada = match.join(0);
  const ControllerId bob = match.join(1);
  const ActorId pawn = match.world().pawn_of(ada);
  Replicator replicator(match.simulation());
  std::vector<Subscriber> clients{{match.simulation(), {0}}, {match.simulation(), {1}}};
  for (const ControllerId owner : {ada, bob, ada}) {
    match.world().possess(owner, pawn);
    match.step();
    clients[0].update(replicator);
    clients[1].update(replicator);
    CHECK(clients[0].replica().value(pawn, "Weapon", "ammo").has_value() == (owner == ada));
    CHECK(clients[1].replica().value(pawn, "Weapon", "ammo").has_value() == (owner == bob));
  }
}

TEST_CASE("Among 1,000 players a client holds all within its budget, the nearest freshest") {
  TestMatch match(games::arena(),
                  {.bots = 1000, .settings = {{"size", "250"}, {"warmup", "0"}, {"damage", "0"}}});
  const ControllerId player = match.join(0);
  const World& world = match.world();
  Replicator replicator(match.simulation());
  const ByteBudget budget;
  Subscriber client(match.simulation(), {0}, budget);
  constexpr std::size_t snapshots = 400;
  std::size_t total = 0;
  for (std::size_t snapshot = 0; snapshot < snapshots; ++snapshot) {
    match.step(3);
    const std::size_t bytes = client.update(replicator);
    REQUIRE(bytes <= budget.burst + budget.per_snapshot);
    total += bytes;
  }
  CHECK(total <= budget.burst + ((snapshots + 1) * budget.per_snapshot));

  const Vec3 here = world.position(world.pawn_of(player));
  REQUIRE((client.replica().player(0)->transform->position == here));
  world.each<Collider>([&](ActorId actor, const Collider& /*collider*/) {
    const auto held = client.replica().find<Transform>(actor);
    REQUIRE(held);
    if (distance(here, world.position(actor)) < 15) {
      CHECK(distance(held->position, world.position(actor)) < 0.5_fx);
    }
  });
}

TEST_CASE("A payload reads as the manual's example does") {
  TestMatch match(games::arena());
  const Replica empty(match.simulation().description());
  SnapshotDecoder decoder(empty);
  const std::size_t table = ReplicaTables(empty).table_index("Transform").value();
  REQUIRE(decoder.decode(0, {}, payload_of({table, 0x17, 0x09, 0x66, 0x03, 0})));
  CHECK(decoder.newest().value({5}, "Transform", "position.x") == 51 * 256);
  CHECK(decoder.newest().value({5}, "Transform", "yaw") == -2 * 16);
  CHECK_FALSE(decoder.newest().value({5}, "Transform", "roll"));
}

TEST_CASE("A malformed payload is refused, and the replica stays as it was") {
  TestMatch match = busy_match();
  Replicator replicator(match.simulation());
  Subscriber client(match.simulation(), {0});
  client.update(replicator);
  const Replica before = client.replica();
  const std::size_t moves = ReplicaTables(before).table_index("Transform").value();
  const std::size_t names = ReplicaTables(before).table_index("PlayerState").value();
  const auto refuses = [&](std::initializer_list<std::uint64_t> varints, const std::string& why) {
    CHECK_THROWS_WITH(client.decoder.decode(before.tick() + 1, before.tick(), payload_of(varints)),
                      contains(why));
    CHECK((client.replica().image() == before.image()));
  };
  refuses({max_tables, 0}, "unknown or out of order");
  refuses({moves, 0, moves, 0}, "unknown or out of order");
  refuses({moves, (9999 << 2) | 1, 0}, "baseline lacks");
  refuses({moves, 4, 0}, "out of range");
  refuses({moves, (std::uint64_t{1} << 40) | 2, 0, 0}, "out of range");
  refuses({moves, 6, 1 << 20, 1, 0}, "lacks");
  refuses({names, 6, 1, 200}, "longer than its field");
  refuses({moves, 6, 1}, "end too soon");
  CHECK_FALSE(client.decoder.decode(before.tick() + 5, before.tick() + 2, {}));
}

}  // namespace reprise::test
