// Tokens: as they come, and with the input as claims under a true signature, so that the code
// behind the signature is reached. Only a signed token may pass, and its user must be recordable.

#include <cstdlib>

#include "access/keys.hpp"
#include "access/tokens.hpp"
#include "game/user_text.hpp"
#include "reprise/error.hpp"

namespace reprise::test {
namespace {

constexpr std::string_view secret = "sixteen bytes or more";

std::optional<Claims> claims_in(std::string_view token) {
  try {
    return check_token(secret, token, 0);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

std::optional<Claims> signed_claims(const std::string& payload) {
  const std::string content = to_base64url(R"({"alg":"HS256"})") + '.' + to_base64url(payload);
  return claims_in(content + '.' + to_base64url(keyed_hash(secret, content)));
}

}  // namespace
}  // namespace reprise::test

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace reprise;
  const std::string text(data, data + size);
  if (test::claims_in(text)) {
    std::abort();
  }
  for (const std::string& payload :
       {text, R"({"exp":1,")" + text + '}', R"({"exp":1,"name":")" + text + "\"}",
        R"({"exp":1,"sub":")" + text + "\"}", R"({"exp":1,"loadout":{")" + text + "}}"}) {
    std::optional<Claims> claims = test::signed_claims(payload);
    if (claims) {
      claims->unusable.clear();
    }
    if (claims && test::claims_in(mint_token(test::secret, *claims)) != claims) {
      std::abort();
    }
    if (claims && read_user(spell_user(claims->user)) != claims->user) {
      std::abort();
    }
  }
  return 0;
}
