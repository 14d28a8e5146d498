#include "http/http_client.hpp"

#include <curl/curl.h>

#include "access/ip_address.hpp"
#include "reprise/error.hpp"
#include "reprise/io_error.hpp"
#include "transport/connection.hpp"

namespace reprise {
namespace {

constexpr std::size_t max_response_bytes = std::size_t{64} << 20U;

std::string url_part(CURLU* url, CURLUPart part) {
  char* text = nullptr;
  curl_url_get(url, part, &text, 0);
  std::string copy = text != nullptr ? text : "";
  curl_free(text);
  return copy;
}

/// Without the brackets of an IPv6 address.
std::string host_in(CURLU* url) {
  const std::string host = url_part(url, CURLUPART_HOST);
  return host.starts_with('[') ? host.substr(1, host.size() - 2) : host;
}

void parse_url(CURLU* parsed, const std::string& url) {
  const CURLUcode error = curl_url_set(parsed, CURLUPART_URL, url.c_str(), 0);
  const std::string scheme = url_part(parsed, CURLUPART_SCHEME);
  if (error != CURLUE_OK && (url.starts_with("http://") || url.starts_with("https://"))) {
    reject("the URL is wrong: " + std::string(curl_url_strerror(error)));
  }
  if (error != CURLUE_OK || (scheme != "http" && scheme != "https")) {
    reject("expected a URL that starts with http:// or https://");
  }
}

std::size_t take_body(char* bytes, std::size_t /*one*/, std::size_t count, void* taker) {
  const auto& take = *static_cast<const std::function<bool(std::string_view)>*>(taker);
  return take({bytes, count}) ? count : 0;
}

void read_head(CURL* easy, HttpResponse& response) {
  long status = 0;
  const char* type = nullptr;
  curl_easy_getinfo(easy, CURLINFO_RESPONSE_CODE, &status);
  curl_easy_getinfo(easy, CURLINFO_CONTENT_TYPE, &type);
  response.status = static_cast<int>(status);
  response.content_type = type != nullptr ? type : "";
}

}  // namespace

struct HttpClient::Handles {
  Handles() = default;
  Handles(const Handles&) = delete;
  Handles& operator=(const Handles&) = delete;
  ~Handles() {
    curl_easy_cleanup(easy);
    curl_multi_cleanup(multi);
    curl_url_cleanup(url);
  }

  /// Through the multi interface, whose wait can be broken off.
  CURLcode perform(const std::stop_token& stop, Instant first_byte_by) const {
    const std::stop_callback wake(stop, [this] { curl_multi_wakeup(multi); });
    curl_multi_add_handle(multi, easy);
    int count = 0;
    while (curl_multi_perform(multi, &count) == CURLM_OK && count != 0 && !stop.stop_requested() &&
           (steady_now() < first_byte_by || has_body())) {
      curl_multi_poll(multi, nullptr, 0, 1000, nullptr);
    }
    const CURLMsg* done = curl_multi_info_read(multi, &count);
    const CURLcode result = done != nullptr ? done->data.result : CURLE_ABORTED_BY_CALLBACK;
#if CURL_AT_LEAST_VERSION(7, 87, 0)
    // Otherwise it would wait for a name that is being looked up.
    curl_easy_setopt(easy, CURLOPT_QUICK_EXIT, stop.stop_requested() ? 1L : 0L);
#endif
    curl_multi_remove_handle(multi, easy);
    return result;
  }

  bool has_body() const {
    curl_off_t bytes = 0;
    curl_easy_getinfo(easy, CURLINFO_SIZE_DOWNLOAD_T, &bytes);
    return bytes > 0;
  }

  CURLU* url = curl_url();
  CURL* easy = curl_easy_init();
  CURLM* multi = curl_multi_init();
};

void check_url(const std::string& url) {
  parse_url(std::unique_ptr<CURLU, void (*)(CURLU*)>(curl_url(), curl_url_cleanup).get(), url);
}

HttpClient::HttpClient(const std::string& url, std::string ca_file) : ca_file_(std::move(ca_file)) {
  static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  handles_ = std::make_unique<Handles>();
  if (started != CURLE_OK || handles_->easy == nullptr || handles_->multi == nullptr) {
    throw IoError("libcurl cannot start");
  }
  parse_url(handles_->url, url);
}

HttpClient::~HttpClient() = default;

HttpResponse HttpClient::call(const HttpCall& call, const std::stop_token& stop) {
  CURL* const easy = handles_->easy;
  HttpResponse response;
  const std::function<bool(std::string_view)> keep = [&response](std::string_view piece) {
    return response.body.append(piece).size() <= max_response_bytes;
  };
  std::array<char, CURL_ERROR_SIZE> error{};
  curl_easy_setopt(easy, CURLOPT_CURLU, handles_->url);
  curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(easy, CURLOPT_TIMEOUT_MS,
                   call.endless ? 0L : static_cast<long>(call.timeout.count()));
  curl_easy_setopt(easy, CURLOPT_ERRORBUFFER, error.data());
  curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, take_body);
  curl_easy_setopt(easy, CURLOPT_WRITEDATA, call.on_body ? &call.on_body : &keep);
  curl_easy_setopt(easy, CURLOPT_USERAGENT, "reprise");
  if (is_loopback(host_in(handles_->url))) {
    curl_easy_setopt(easy, CURLOPT_PROXY, "");  // The environment's is for other machines.
  }
  if (!ca_file_.empty()) {
    curl_easy_setopt(easy, CURLOPT_CAINFO, ca_file_.c_str());
    curl_easy_setopt(easy, CURLOPT_CAPATH, nullptr);
  }
  if (!call.target.empty()) {
    curl_easy_setopt(easy, CURLOPT_REQUEST_TARGET, call.target.c_str());
  }

  std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers(nullptr, curl_slist_free_all);
  const auto add_header = [&headers](const std::string& line) {
    headers.reset(curl_slist_append(headers.release(), line.c_str()));
  };
  for (const auto& [name, value] : call.headers) {
    add_header(name + ": " + value);
  }
  if (call.method == "POST" || !call.body.empty()) {
    add_header("Content-Type: application/json");
    add_header("Expect:");  // Many backends never answer one.
    curl_easy_setopt(easy, CURLOPT_POSTFIELDSIZE, static_cast<long>(call.body.size()));
    curl_easy_setopt(easy, CURLOPT_POSTFIELDS, call.body.data());
  }
  curl_easy_setopt(easy, CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(easy, CURLOPT_CUSTOMREQUEST, call.method.c_str());
  if (call.method == "HEAD") {
    curl_easy_setopt(easy, CURLOPT_NOBODY, 1L);
  }

  const CURLcode result =
      handles_->perform(stop, call.endless ? steady_now() + call.timeout : Instant::max());
  read_head(easy, response);
  curl_easy_reset(easy);  // It points at much that is about to go.
  if (result != CURLE_OK) {
    throw IoError(error[0] != '\0' ? error.data() : curl_easy_strerror(result));
  }
  return response;
}

}  // namespace reprise
