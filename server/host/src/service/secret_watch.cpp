#include "service/secret_watch.hpp"

#include <utility>

#include "access/secret_file.hpp"

namespace reprise {

void SecretWatch::look() {
  const hosting::Context& context = host_.context();
  const Keyring::Secrets held = context.keyring.secrets();
  Keyring::Secrets found = held;
  std::string problem;
  const auto read_again = [&](const std::string& path, std::string& secret, auto read) {
    if (std::error_code absent; path.empty() || std::filesystem::is_other(path, absent)) {
      return;  // A pipe can be read only once.
    }
    try {
      const std::string old = secret;
      std::string oddity;
      secret = read(path, [&](const std::string& what) { oddity = what; });
      problem += secret != old ? oddity : "";
    } catch (const InputError& error) {
      problem += "a secret stays as it was: " + std::string(error.what());
    }
  };
  read_again(config_.secret_file, found.own, read_secret_file);
  read_again(config_.other_secret_file, found.other, read_other_secret_file);
  if (std::exchange(last_problem_, problem) != problem && !problem.empty()) {
    context.warn(problem);
  }
  if (found != held) {
    host_.replace_secrets(std::move(found));
    context.report({.kind = HostEvent::Kind::secret_changed});
  }
}

}  // namespace reprise
