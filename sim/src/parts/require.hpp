#pragma once

#include <string>
#include <string_view>

#include "reprise/error.hpp"

namespace reprise::detail {

/// States an invariant. The same ones hold a keyframe, where a broken one is bad input, and the end
/// of a tick, where it is a bug.
class Require {
 public:
  using Raise = void (*)(std::string_view message);

  constexpr Require(Raise raise, std::string_view context) : raise_(raise), context_(context) {}

  void operator()(bool holds, std::string_view otherwise) const { (*this)(holds, {}, otherwise); }
  /// The message is in two parts, so that nothing is allocated while all is well.
  void operator()(bool holds, std::string_view subject, std::string_view otherwise) const {
    if (!holds) [[unlikely]] {
      raise_(std::string(context_).append(subject).append(otherwise));
    }
  }

 private:
  Raise raise_;
  std::string_view context_;
};

}  // namespace reprise::detail
