#include "access/secret_file.hpp"

#include <cerrno>
#include <filesystem>
#include <fstream>

#include "io/files.hpp"
#include "reprise/error.hpp"

namespace reprise {

std::string read_secret_file(const std::string& path,
                             const std::function<void(const std::string&)>& warn) {
  constexpr std::size_t max_file_bytes = 4096;
  const std::string hint = "; make one with: head -c 32 /dev/urandom | base64 > FILE";
  std::string secret(max_file_bytes + 1, '\0');
  std::ifstream file(path, std::ios::binary);
  file.read(secret.data(), static_cast<std::streamsize>(secret.size()));
  if (!file.is_open() || file.bad()) {
    reject("cannot read the secret file " + quoted_path(path) + ": " +
           std::generic_category().message(errno) + hint);
  }
  secret.resize(static_cast<std::size_t>(file.gcount()));
  if (secret.size() > max_file_bytes) {
    reject("the secret file " + quoted_path(path) + " is larger than 4,096 bytes" + hint);
  }
  if (constexpr std::string_view mark = "\xEF\xBB\xBF"; secret.starts_with(mark)) {
    secret.erase(0, mark.size());
  }
  secret.erase(secret.find_last_not_of(" \t\r\n") + 1);
  secret.erase(0, secret.find_first_not_of(" \t\r\n"));
  if (secret.size() < min_secret_bytes) {
    reject("the secret in " + quoted_path(path) + " is shorter than " +
           std::to_string(min_secret_bytes) + " bytes" + hint);
  }
  // To convert it would void the tokens that have been minted from it.
  if (warn && (secret.starts_with("\xFF\xFE") || secret.starts_with("\xFE\xFF"))) {
    warn("the secret file " + quoted_path(path) +
         " is UTF-16, so the key is its bytes and not its text; a backend that reads it as text "
         "gets another key. Save it as UTF-8 to use the text");
  }
  return secret;
}

std::string read_other_secret_file(const std::string& path,
                                   const std::function<void(const std::string&)>& warn) {
  constexpr std::uintmax_t blank_line_bytes = 2;
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  const bool is_unused = size <= blank_line_bytes || error == std::errc::no_such_file_or_directory;
  return is_unused ? std::string() : read_secret_file(path, warn);
}

}  // namespace reprise
