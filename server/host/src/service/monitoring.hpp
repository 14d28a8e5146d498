#pragma once

namespace reprise {

class HttpServer;
class ResultCourier;
class UdpServer;
namespace hosting {
class Host;
}

/// Routes /healthz and /metrics. They name no match or player, so they need no token.
/// `courier` is null if results are posted nowhere.
void serve_monitoring(HttpServer& http, const hosting::Host& host, const UdpServer& udp,
                      const ResultCourier* courier);

}  // namespace reprise
