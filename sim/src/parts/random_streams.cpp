#include "parts/random_streams.hpp"

namespace reprise::detail {

RandomStreams::RandomStreams(Store& store, std::uint64_t seed) {
  for (Column& column : store.columns()) {
    if (&column.type() == &row_type<Stream>) {
      const Name id(column.name.substr(stream_prefix.size()));
      streams_.emplace_back(id, Rows<Stream>(column)).second.edit_row(0) = {Random(seed, id.hash)};
    }
  }
}

Random& RandomStreams::operator[](RandomStream stream) {
  for (auto& [id, rows] : streams_) {
    if (id == stream.id) {
      return rows.edit_row(0).random;
    }
  }
  fail("the random stream " + in_quotes(stream.name) +
       " is not declared: list it with Game::random_stream");
}

}  // namespace reprise::detail
