#include "http/router.hpp"
#include "support/catch.hpp"

namespace reprise::test {

TEST_CASE("a request's target is decoded, with all that browsers and curl leave unescaped") {
  HttpRequest request;
  REQUIRE(parse_target("//a+b%2F[1]|Zoë?x=1&ids[]={a|b}^&x=c+d%2B%26=?&flag&z=Zoë#1", request));
  CHECK(request.path == "//a+b/[1]|Zoë");
  CHECK(request.query.size() == 4);
  CHECK(request.query.at("x") == "c d+&=?");
  CHECK(request.query.at("ids[]") == "{a|b}^");
  CHECK(request.query.at("flag").empty());
  CHECK(request.query.at("z") == "Zoë#1");
}

TEST_CASE("a target that is no path, or has a broken escape, is refused") {
  HttpRequest request;
  CHECK_FALSE(parse_target(GENERATE("", "*", "?a=1", "/%", "/%4?1", "/?a=%zz"), request));
}

TEST_CASE("only a trusted proxy is believed as to who a client is") {
  const HttpOptions options{
      .trusted_proxies = {IpRange::parse("10.0.0.0/9"), IpRange::parse("::1")}};
  CHECK(client_address(options, "192.0.2.9", "192.0.2.1") == "192.0.2.9");
  CHECK(client_address(options, "10.128.0.1", "192.0.2.1") == "10.128.0.1");
  CHECK(client_address(options, "10.127.0.1", "198.51.100.1, 192.0.2.1") == "192.0.2.1");
  CHECK(client_address(options, "::1", "198.51.100.1,[2001:db8::1]:80 , 10.0.0.2") ==
        "2001:db8::1");
  CHECK(client_address(options, "::1", "192.0.2.1, <script>") == "::1");
}

TEST_CASE("a host's name may start as an address does") {
  const HttpOptions options{.hosts = {"10.0.0.1.example.org"}};
  CHECK_FALSE(caller_problem(options, "10.0.0.1.example.org:8080", ""));
  CHECK(caller_problem(options, "10.0.0.2.example.org:8080", ""));
}

}  // namespace reprise::test
