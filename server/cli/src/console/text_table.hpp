#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace reprise {

/// Columns that line up. Cells are printed as given, so pass users' text through `printable`.
class TextTable {
 public:
  /// A heading that starts with '>' makes a column that is aligned to the right.
  explicit TextTable(std::vector<std::string> headings);

  void add(std::vector<std::string> cells);
  /// Every line starts with `indent`, and ends with a newline.
  std::string text(std::string_view indent = {}) const;

 private:
  std::vector<bool> to_right_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace reprise
