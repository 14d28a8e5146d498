#include "options/scoreboard.hpp"

#include "console/terminal.hpp"
#include "console/text_table.hpp"
#include "io/quantities.hpp"

namespace reprise::cli {

std::string scoreboard(const MatchResult& result) {
  constexpr std::size_t leaders = 16;
  if (result.standings.empty()) {
    return "  nobody is playing\n";
  }
  TextTable table({">#", "Player", ">Seat", ">Score", ""});
  std::size_t left_out = 0;
  for (std::size_t place = 0; const Standing& standing : result.standings) {
    if (++place > leaders && !standing.seat) {
      ++left_out;
      continue;
    }
    const std::string won = standing.won ? styled(Style::green, "won") : "";
    table.add({std::to_string(place), printable(standing.name),
               standing.seat ? std::to_string(*standing.seat) : "AI",
               std::to_string(standing.score),
               standing.forfeited ? styled(Style::red, "forfeited") : won});
  }
  return table.text("  ") +
         (left_out > 0 ? "  and " + counted(left_out, "more AI player") + '\n' : "");
}

}  // namespace reprise::cli
