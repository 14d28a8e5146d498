#pragma once

#include "http/http_server.hpp"
#include "viewer/shelf.hpp"

namespace reprise::viewer {

/// Routes /replay/. The shelf must outlive the server.
void serve_shelf(HttpServer& http, Shelf& shelf);

}  // namespace reprise::viewer
