#include "packed/packed_state.hpp"

#include "state/packed_rows.hpp"
#include "world/inspection.hpp"

namespace reprise {
namespace {

void pack_table(TableView table, Bytes& out) {
  ByteWriter writer(out);
  writer.varint(table.keys.size());
  std::int64_t previous = 0;
  for (const std::uint32_t key : table.keys) {
    writer.signed_varint(key - previous);
    previous = key;
  }
  writer.bytes(table.rows);
}

}  // namespace

void pack_state(const Simulation& simulation, Tables which, Bytes& out) {
  const std::vector<TableDescription>& tables = simulation.description().tables;
  for (std::size_t index = 0; index < tables.size(); ++index) {
    const bool wanted = which == Tables::all || tables[index].hashed;
    pack_table(wanted ? inspection::table(simulation, index) : TableView{}, out);
  }
}

void pack_state(const StateImage& image, Bytes& out) {
  for (const TableImage& table : image.tables) {
    pack_table({table.keys, table.rows}, out);
  }
}

void unpack_state(ByteView bytes, const Description& description, StateImage& image) {
  ByteReader reader(bytes);
  image.tables.resize(description.tables.size());
  for (std::size_t index = 0; index < image.tables.size(); ++index) {
    TableImage& table = image.tables[index];
    const std::size_t row_size = packed_size(description.tables[index].row);
    table.keys.resize(reader.varint(reader.left() / (row_size + 1)));
    std::uint32_t previous = 0;
    for (std::uint32_t& key : table.keys) {
      key = previous += static_cast<std::uint32_t>(reader.signed_varint());
    }
    const ByteView rows = reader.bytes(table.keys.size() * row_size);
    table.rows.assign(rows.begin(), rows.end());
  }
  if (!reader.done()) {
    malformed("a state has more tables than the header describes");
  }
}

}  // namespace reprise
