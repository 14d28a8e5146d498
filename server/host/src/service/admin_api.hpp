#pragma once

#include <string>

namespace reprise {

class HttpServer;
namespace hosting {
class Host;
class ReplayFolder;
}  // namespace hosting

/// Routes /api/, as docs/hosting.md lists it. `folder` is null if the server does not record.
void serve_admin_api(HttpServer& http, hosting::Host& host, const hosting::ReplayFolder* folder,
                     const std::string& server_key);

}  // namespace reprise
