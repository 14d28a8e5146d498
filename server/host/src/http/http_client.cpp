#include "http/http_client.hpp"

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/write.hpp>

#include "http/websocket.hpp"
#include "reprise/io_error.hpp"

namespace reprise {

HttpResponse http_call(const Address& address, const HttpCall& call) {
  using boost::beast::http::field;
  using boost::system::error_code;

  BeastRequest request;
  request.method_string(call.method);
  request.target(call.target);
  request.set(field::host, address.text());
  if (!call.body.empty()) {
    request.set(field::content_type, "application/json");
    request.body() = call.body;
  }
  for (const auto& [name, value] : call.headers) {
    request.set(name, value);
  }
  request.prepare_payload();

  boost::beast::flat_buffer buffer;
  boost::beast::http::response_parser<boost::beast::http::string_body> parser;
  parser.skip(call.method == "HEAD");
  boost::asio::io_context context(1);
  TcpSocket socket(context);
  const auto deadline = std::chrono::steady_clock::now() + call.timeout;
  const auto complete = [&](const auto& begin) {
    error_code outcome = boost::asio::error::timed_out;
    begin([&outcome](error_code error, auto... /*bytes*/) { outcome = error; });
    context.restart();
    context.run_until(deadline);
    if (outcome) {
      throw IoError(call.method + " http://" + address.text() + call.target + ": " +
                    outcome.message());
    }
  };
  complete([&](auto done) {
    socket.async_connect({boost::asio::ip::make_address(address.host), address.port}, done);
  });
  complete([&](auto done) { boost::beast::http::async_write(socket, request, done); });
  complete([&](auto done) { boost::beast::http::async_read(socket, buffer, parser, done); });

  auto& answer = parser.get();
  HttpResponse response{.status = static_cast<int>(answer.result_int()),
                        .content_type = std::string(answer[field::content_type]),
                        .body = std::move(answer.body())};
  for (const auto& header : answer) {
    response.headers.emplace_back(header.name_string(), header.value());
  }
  return response;
}

}  // namespace reprise
