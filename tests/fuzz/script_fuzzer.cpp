// Input scripts. One that is accepted must be recordable, and must print as a script that reads
// back the same.

#include "io/text_encoding.hpp"
#include "packed/packed_records.hpp"
#include "sample_match.hpp"
#include "script/script.hpp"

namespace reprise::test {
namespace {

void read_back(const Script& script, const Bindings& bindings) {
  for (const Script::Entry& entry : script.entries) {
    if (const auto* input = std::get_if<SeatEvent>(&entry.what)) {
      check_recordable({{}, {*input}});
      require(parse_event(format_event(input->event, bindings), bindings) == input->event);
      continue;
    }
    const auto& change = std::get<SeatChange>(entry.what);
    check_recordable({{change}, {}});
    ScriptContext context;
    if (change.verb != SeatChange::Verb::join && change.seat != no_seat) {
      context.taken = {change.seat};
    }
    const std::string line = format_lines(0, {{change}, {}}, bindings).front();
    require(std::get<SeatChange>(parse_script(line, "", bindings, context).entries.at(0).what) ==
            change);
  }
}

}  // namespace
}  // namespace reprise::test

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace reprise;
  const Bindings& bindings = test::bundled_games().front().bindings;
  Script script;
  try {
    script = parse_script(as_utf8({data, data + size}), "script", bindings);
  } catch (const InputError& error) {
    test::require(std::string_view(error.what()).starts_with("script:"));
  }
  test::read_back(script, bindings);
  return 0;
}
