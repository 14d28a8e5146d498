#pragma once

#include <functional>
#include <string>

namespace reprise {

inline constexpr std::size_t min_secret_bytes = 16;

/// The file's bytes, less a UTF-8 byte-order mark and the white space round them. `warn` is told if
/// those are not the text that an editor shows. Throws InputError.
std::string read_secret_file(const std::string& path,
                             const std::function<void(const std::string&)>& warn = {});
/// The same, but empty if the file is missing or empty, as it is between rotations.
std::string read_other_secret_file(const std::string& path,
                                   const std::function<void(const std::string&)>& warn = {});

}  // namespace reprise
