#include <reprise/games.hpp>

#include "editing/shrink.hpp"
#include "io/files.hpp"
#include "recordings.hpp"
#include "support/temp_folder.hpp"

namespace reprise::test {
namespace {

const Bindings& arena_bindings() {
  static const Game game = games::arena();
  return game.bindings;
}

std::string printed(const Script& script) {
  std::string text;
  ScriptPrinter printer(arena_bindings());
  for (Tick tick = 0; tick < script.ticks; ++tick) {
    TickRecord input;
    script.append_to(input, tick);
    printer.print(text, tick, input);
  }
  ScriptPrinter::print_end(text, script.ticks - 1);
  return text;
}

Script parsed(std::string_view text, const ScriptContext& context = {.seat_count = 8}) {
  return parse_script(text, "moves.txt", arena_bindings(), context);
}

}  // namespace

TEST_CASE("a script with every verb prints as it was read") {
  const std::string text =
      "0 0 join Ada Lovelace\n0 1 join \"#1 \\\"fan\\\"\"\n"
      "0 1 user id=\"a b\" team=1 loadout=[{name=hat value=red}]\n1 0 down KeyW\n1 0 repeat KeyW\n"
      "1 0 up KeyW\n2 0 axis LeftStickX -0.5\n3 0 set fire 1\n3 0 set @0000002a 0.25\n"
      "4 0 look 1.5 -0.25\n5 0 aim 180 0\n6 0 rewind 6.5\n7 0 release\n"
      "7 0 repeat-axis LeftTrigger 0.5\n7 0 repeat-set fire 1\n8 - command restart now\n"
      "8 0 command\n9 0 stand-in\n10 0 take-back\n11 1 forfeit \"too\\x0aslow \"\n12 0 leave\n"
      "20 - end\n";
  const Script script = parsed(text);
  CHECK(script.ticks == 21);
  CHECK(std::get<SeatChange>(script.entries[1].what).text == "#1 \"fan\"");
  std::string expected = text;
  expected.replace(expected.find("1.5 -0.25"), 9, to_string(1.5_deg) + ' ' + to_string(-0.25_deg));
  CHECK(printed(script) == expected);
}

TEST_CASE("a script as people type and save it reads as the clean one does") {
  const std::string clean =
      printed(parsed("0 0 join Zoë B\n5 0 down KeyW\n5 0 look -1 0\n9 - end"));
  const std::string typed = GENERATE(
      as<std::string>{},
      "\xEF\xBB\xBF"
      "0 0 join Zoë B\r\n5 0 down KeyW\r\n5 0 look -1 0\r\n9 - end\r\n",
      "0 0 join Zoë B\r5 0 down KeyW\r5 0 look -1 0\r9 - end\r\x1A",
      "\n\n  0\t0\tJOIN   Zoë B  # her\n\n# note\n05 0 Down keyw#go\n5 0 LOOK -1.0 +0\n9 - END",
      "9 - end\n5 0 down KeyW\n0 0 join \"Zoë B\"\n5 0 look -1e0 .0\n",
      "0\u00A00 join \u201CZoë B\u201D\u00A0\n5 0 down KeyW\n5 0 look \u22121 0\n9 \u2013 end");
  const TempFolder folder;
  CHECK(printed(read_script(folder.write("moves.txt", typed), arena_bindings())) == clean);
}

TEST_CASE("a script saved as UTF-16 reads too") {
  const std::u16string_view text = u"\uFEFF0 0 join Zoë \U0001F600\r\n";
  std::string bytes(text_of(std::as_bytes(std::span(text))));
  if (GENERATE(false, true)) {
    for (std::size_t i = 0; i < bytes.size(); i += 2) {
      std::swap(bytes[i], bytes[i + 1]);
    }
  }
  const TempFolder folder;
  CHECK(printed(read_script(folder.write("moves.txt", bytes), arena_bindings())) ==
        "0 0 join Zoë \U0001F600\n0 - end\n");
}

TEST_CASE("half of a UTF-16 pair is refused in a name, and costs no line in a comment") {
  const TempFolder folder;
  const auto read = [&](std::u16string text) {
    text[text.find(u'?')] = 0xD83D;
    const std::string bytes(text_of(std::as_bytes(std::span(text))));
    return printed(read_script(folder.write("moves.txt", bytes), arena_bindings()));
  };
  CHECK(read(u"\uFEFF# cut short ?\n0 0 join Ada\n") == "0 0 join Ada\n0 - end\n");
  CHECK_THROWS_WITH(read(u"\uFEFF0 0 join Ada?\n"), contains("UTF-8"));
}

TEST_CASE("any name survives a script") {
  const std::string name = GENERATE(as<std::string>{}, "O'Brien", "'tis", "'Ada'", "\"Ace\" Rimmer",
                                    " padded ", "a#b", "back\\slash", "\\x41", "\u00A0", "\u201C");
  const SeatChange join{SeatChange::Verb::join, 0, name};
  CHECK(std::get<SeatChange>(parsed("0 0 " + format_change(join)).entries[0].what) == join);
}

TEST_CASE("a wrong line is refused with its file, its number and what to write") {
  const auto [line, message] = GENERATE(table<std::string, std::string>({
      {"5 0 dwon KeyW", "did you mean 'down'"},
      {"5 0 down KeyWW", "did you mean 'KeyW'"},
      {"5 0 set fier 1", "did you mean 'fire'"},
      {"5 1 down KeyW", "seat 1 has not joined by tick 5"},
      {"9 0 down KeyW", "seat 0 left on tick 8"},
      {"5 0 join Bob", "seat 0 is already taken"},
      {"5 8 join Bob", "there is no seat 8"},
      {"5 - down KeyW", "needs a seat"},
      {"-5 0 down KeyW", "is not a tick"},
      {"99999999999999999999 0 release", "is not a tick"},
      {"5 down KeyW", "is not a seat"},
      {"5 0", "the event is missing"},
      {"5 0 look 1", "a pitch is missing"},
      {"5 0 look 1,5 0", "write a point for decimals"},
      {"5 0 look nan 0", "is not a number"},
      {"5 0 axis LeftStickX 1.5", "not from -1 to 1"},
      {"5 0 axis KeyW 1", "is not an axis"},
      {"5 0 down LeftStickX", "is an axis"},
      {"5 0 down KeyW KeyA", "unexpected 'KeyA'"},
      {"5 1 join \"Bob", "never closed"},
      {"5 1 join Caf\xE9", "UTF-8"},
      {"5 1 join " + std::string(65, 'x'), "64"},
      {"5 - command " + std::string(257, 'x'), "limit of 256"},
      {"5 0 release " + std::string(70000, ' '), "limit of 65536"},
      {"21 - command late", "comes after the `end` on line 3"},
      {"30 - end", "line 3 already ends"},
  }));
  const std::string text = "0 0 join Ada\r\n8 0 leave\r\n20 - end\r\n" + line;
  CHECK_THROWS_WITH(parsed(text), contains("moves.txt:4: ") && contains(message));
}

TEST_CASE("a script for a fork skips the past, and one for a brain needs no join") {
  const Script fork = parsed("0 3 join Ada\n9 3 down KeyW", {.taken = {3}, .first_tick = 5});
  CHECK(fork.skipped == 1);
  CHECK(fork.entries.size() == 1);
  for (const std::string_view text : {"1 0 down KeyW", "0 0 join Ada\n1 0 down KeyW"}) {
    CHECK(parsed(text, {.seat_zero_implied = true}).ticks == 2);
  }
}

TEST_CASE("random play printed as a script plays to the same hashes") {
  const Game game = games::arena();
  const MatchSetup setup{.seed = GENERATE(1U, 2U)};
  const Bytes replay = record_random(game, 900, 8, setup).replay;
  ReplayReader reader(Source::memory(replay));
  CHECK((record(game, printed(input_of(reader)), {}, setup) == replay));
}

TEST_CASE("a text file that is missing, endless or a folder is refused by name") {
  const TempFolder folder;
  CHECK_THROWS_WITH(read_text_file(folder / "none", "script", 10), contains("No such file"));
  CHECK_THROWS_WITH(read_text_file(folder.path(), "script", 10), contains("directory"));
  CHECK_THROWS_WITH(read_text_file("/dev/zero", "script", 10), contains("limit of 10 bytes"));
}

}  // namespace reprise::test
