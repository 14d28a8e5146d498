#pragma once

#include <boost/beast/http/message.hpp>
#include <boost/beast/http/string_body.hpp>

#include "sockets/acceptor.hpp"
#include "transport/connection.hpp"

namespace reprise {

using BeastRequest = boost::beast::http::request<boost::beast::http::string_body>;

/// Answers an upgrade request, and brings the new connection to the handler as one from the
/// address `client`. `tally` is held for as long as the socket is open.
void open_websocket(TcpSocket socket, const BeastRequest& request, std::string client,
                    ConnectionHandler& handler, std::size_t send_queue_bytes,
                    std::shared_ptr<const int> tally);

}  // namespace reprise
