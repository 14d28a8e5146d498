#include "calls.hpp"

#include <array>
#include <cmath>

#include "text/utf8.hpp"

namespace reprise::c_api {
namespace {

/// Of a fixed size, so that running out of memory can be reported too.
thread_local std::array<char, 1024> last_error{};

}  // namespace

void refuse(reprise_code code, const std::string& why) { throw CodedError(code, why); }

reprise_code report(reprise_code code, std::string_view why) noexcept {
  *std::ranges::copy(utf8_prefix(why, last_error.size() - 1), last_error.data()).out = '\0';
  return code;
}

double checked_number(double value, const char* what) {
  if (!std::isfinite(value)) {
    refuse(REPRISE_ERROR_ARGUMENT, std::string(what) + " is not a finite number");
  }
  return value;
}

double checked_seconds(double seconds, const char* what) {
  if (std::isnan(seconds) || seconds < 0) {
    refuse(REPRISE_ERROR_ARGUMENT, std::string(what) + " must be zero seconds or more");
  }
  return seconds;
}

void check_size(std::size_t given, std::size_t least) {
  // A size that was never set is unlikely to pass for a later version's.
  constexpr std::size_t most = 1024;
  if (given < least || given > most) {
    refuse(REPRISE_ERROR_STRUCT, "the struct's size is " + std::to_string(given) +
                                     "; set it to the struct's sizeof, which is at least " +
                                     std::to_string(least));
  }
}

}  // namespace reprise::c_api

std::uint32_t reprise_api_version() { return REPRISE_API_VERSION; }

const char* reprise_error_text() { return reprise::c_api::last_error.data(); }
