#include "access/keyring.hpp"
#include "access/keys.hpp"
#include "access/secret_file.hpp"
#include "access/tokens.hpp"
#include "reprise/error.hpp"
#include "support/catch.hpp"
#include "support/programs.hpp"
#include "support/temp_folder.hpp"

namespace reprise::test {
namespace {

constexpr std::string_view token_secret = "sixteen bytes or more";

std::string token_of(const std::string& claims) {
  const std::string content =
      to_base64url(R"({"alg":"HS256"})") + '.' + to_base64url(R"({"exp":100,)" + claims + '}');
  return content + '.' + to_base64url(keyed_hash(token_secret, content));
}

}  // namespace

TEST_CASE("a token gives back its claims until it expires") {
  const User user{std::string_view(std::string(255, '"')), 3, {{"hat", "0.5"}, {"a b", ""}}};
  const Claims claims{100, std::string(64, '"'), std::string(64, '\\'), true, user, {{"a", "b"}}};
  const std::string token = mint_token(token_secret, claims);
  CHECK(check_token(token_secret, token, 99) == claims);
  CHECK_THROWS_WITH(check_token(token_secret, token, 100), contains("expired"));
  CHECK_THROWS_WITH(check_token("another secret entirely", token, 99), contains("not signed"));
}

TEST_CASE("a token that is changed or cut anywhere is refused") {
  const std::string token = mint_token(token_secret, {100, "m", "Ada"});
  for (std::size_t at = 0; at < token.size(); ++at) {
    std::string changed = token;
    changed[at] ^= 1;
    REQUIRE_THROWS_AS(check_token(token_secret, changed, 0), InputError);
    REQUIRE_THROWS_AS(check_token(token_secret, token.substr(0, at), 0), InputError);
  }
}

TEST_CASE("tokens that were signed with Python's hmac module are judged by their claims") {
  const std::string good =
      "eyJ0eXAiOiJKV1QiLCJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJ4IiwibmFtZSI6IlpvXHUwMGViIiwibmJ"
      "mIjo1MCwiZXhwIjoxMDB9.mRTioOomHYN7tp8pcJ0DDIw1qt5hVyR7C1tZ_-SBulY";
  CHECK(check_token(token_secret, good, 50) == Claims{100, "", "Zo\u00eb", false, {.id = "x"}});
  CHECK_THROWS_WITH(check_token(token_secret, good, 49), contains("not valid yet"));
  const std::string other_algorithm =
      "eyJhbGciOiJub25lIn0.eyJleHAiOjEwMH0.LN2EGAQwXOU1ToEo_HuqVDrWmqwZrIAWamTBeoQGa48";
  CHECK_THROWS_WITH(check_token(token_secret, other_algorithm, 0), contains("not HS256"));
  const std::string everlasting =
      "eyJhbGciOiJIUzI1NiJ9.eyJhZG1pbiI6dHJ1ZX0.KnlaTDL829rmDMbOiazCFlDYDsMpPoHo8GHnyRB"
      "Sdg0";
  CHECK_THROWS_WITH(check_token(token_secret, everlasting, 0), contains("exp"));
}

TEST_CASE("a matchmaker's token, with a UUID, many claims and a fractional time, lets a bot in") {
  const std::string match = "123e4567-e89b-42d3-a456-426614174000";
  const std::string name =
      "\u9f8d\u306e\u80cc\u306b\u4e57\u308b\u5c0f\u3055\u306a\u9a0e\u58eb\u56e3\u9577";
  const auto token_with = [&](std::size_t bytes_of_scope) {
    const std::string content =
        to_base64url(R"({"alg":"HS256"})") + '.' +
        to_base64url(R"({"exp":4102444800.75,"nbf":1.5e9,"match":")" + match + R"(","name":")" +
                     name + R"(","scope":")" + std::string(bytes_of_scope, 's') + R"("})");
    return content + '.' + to_base64url(keyed_hash(token_secret, content));
  };
  CHECK(check_token(token_secret, token_with(0), 1'500'000'000).expires == 4'102'444'800);
  CHECK_THROWS_WITH(check_token(token_secret, token_with(4096), 0), contains("longer than 4096"));

  const TempFolder folder;
  Serve server({"--secret-file", folder.write("secret", token_secret), "--ticks", "20"});
  run_reprise({"bot", "--connect", server.listen(), "--token", token_with(2500), "--udp"})
      .expect(0);
  const JsonValue joined = server.await_event("joined");
  CHECK(joined["match"].text() == match);
  CHECK(joined["name"].text() == name);
}

TEST_CASE("a token for another audience is refused, and with none configured is warned of once") {
  Arguments warnings;
  const auto warn = [&](const std::string& what) { warnings.push_back(what); };
  const Keyring strict({std::string(token_secret)}, "game", warn);
  CHECK_NOTHROW(strict.check(token_of(R"("aud":"game")") + "~key", 0));
  CHECK_NOTHROW(strict.check(token_of(R"("aud":["billing",1,"game"])"), 0));
  for (const char* claim : {R"("aud":"billing")", R"("aud":[])", R"("aud":7)", R"("sub":"ada")"}) {
    CHECK_THROWS_WITH(strict.check(token_of(claim), 0), contains("audience"));
  }
  CHECK(warnings.empty());

  const Keyring lax({std::string(token_secret)}, "", warn);
  lax.check(token_of(R"("aud":"billing")"), 0);
  lax.check(token_of(R"("aud":"shop")"), 0);
  REQUIRE(warnings.size() == 1);
  CHECK_THAT(warnings[0], contains("--audience"));
}

TEST_CASE("a token that a released server took is still taken, whatever it says of its user") {
  const std::string claim =
      GENERATE(as<std::string>(), R"("sub":"a\nb")", R"("sub":{})",
               R"("sub":")" + std::string(256, 'x') + '"', R"("team":"red")", R"("team":-1)",
               R"("team":1e99)", R"("loadout":[1])", R"("loadout":{"a":1,"b":{}})");
  Arguments warnings;
  const Keyring keyring({std::string(token_secret)}, "",
                        [&](const std::string& what) { warnings.push_back(what); });
  CHECK(keyring.check(token_of(claim), 0).user == User());
  REQUIRE(warnings.size() == 1);
  CHECK_THAT(warnings[0], contains(claim.substr(1, 3)) && contains("is ignored"));
}

TEST_CASE("a secret that was saved as UTF-16 keeps its key, with a warning") {
  const TempFolder folder;
  std::string saved = "\xFF\xFE";
  for (const char letter : token_secret) {
    saved += {letter, '\0'};
  }
  const Outcome minted =
      run_reprise({"token", "--json", "--secret-file", folder.write("secret", saved)}).expect(0);
  CHECK(is_signed_with(saved, minted.json()["token"].text()));
  CHECK_THAT(minted.errors, contains("is UTF-16"));
}

TEST_CASE("an option whose value is missing does not swallow the next") {
  const TempFolder folder;
  const std::string secret = folder.write("secret", token_secret);
  const std::string match = GENERATE("--match=", "--match");
  CHECK_THAT(run_reprise({"token", "--secret-file", secret, match, "--admin"}).expect(2).errors,
             contains("--match needs a value"));
}

TEST_CASE("a secret reads the same however its file was saved, and a weak one is refused") {
  const TempFolder folder;
  const std::string saved = "\xEF\xBB\xBF" + std::string(token_secret) + "\r\n";
  CHECK(read_secret_file(folder.write("windows", saved)) == token_secret);
  CHECK_THROWS_WITH(read_secret_file(folder.write("short", "hunter2\n")),
                    contains("shorter than 16"));
  CHECK_THROWS_WITH(read_secret_file(folder / "missing"), contains("No such file"));
  CHECK_THROWS_WITH(read_secret_file(folder.path()), contains("cannot read"));
}

TEST_CASE("the token command mints what a server with the same secret accepts") {
  const TempFolder folder;
  const std::string secret = folder.write("secret", token_secret);
  Serve server({"--secret-file", secret, "--ticks", "20", "--matches", "1"});
  const Outcome refused = run_reprise({"bot", "--connect", server.listen()}).expect(4);
  CHECK_THAT(refused.errors, contains("needs a token"));

  std::string token =
      run_reprise({"token", "--secret-file", secret, "--match", "final", "--name", "Ada"}).output;
  token.pop_back();
  run_reprise({"bot", "--connect", server.listen(), "--token", token}).expect(0);
  const JsonValue joined = server.await_event("joined");
  CHECK(joined["match"].text() == "final");
  CHECK(joined["name"].text() == "Ada");
  const Outcome outcome = server.finish().expect(0);
  CHECK((outcome.output + outcome.errors).find(token) == std::string::npos);
}

}  // namespace reprise::test
