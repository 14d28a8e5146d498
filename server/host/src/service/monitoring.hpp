#pragma once

namespace reprise {

class HttpServer;
class UdpServer;
namespace hosting {
class Host;
}

/// Routes /healthz and /metrics. They name no match or player, so they need no token.
void serve_monitoring(HttpServer& http, const hosting::Host& host, const UdpServer& udp);

}  // namespace reprise
