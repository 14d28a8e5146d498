#pragma once

#include "http/http_client.hpp"
#include "transport/address.hpp"

namespace reprise::test {

inline HttpResponse http_call(const Address& address, const HttpCall& call) {
  return HttpClient("http://" + address.text()).call(call);
}

}  // namespace reprise::test
