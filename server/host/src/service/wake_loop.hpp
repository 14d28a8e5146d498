#pragma once

#include <atomic>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <optional>
#include <utility>

#include "transport/connection.hpp"

namespace reprise::hosting {

/// Calls a function when the last call said to, or sooner if roused, until it says never.
class WakeLoop {
 public:
  using Wake = std::function<std::optional<Instant>()>;

  void run(Wake wake) {
    wake_ = std::move(wake);
    request_wake();
    context_.run();
  }

  /// From any thread.
  void request_wake() {
    if (!wake_requested_.exchange(true)) {
      boost::asio::post(context_, [this] {
        wake_requested_ = false;
        wake_up();
      });
    }
  }

  boost::asio::io_context& context() { return context_; }

 private:
  void wake_up() {
    if (!wake_) {
      return;
    }
    const std::optional<Instant> next = wake_();
    if (!next) {
      wake_ = nullptr;
      context_.stop();
    } else if (std::exchange(alarm_, next) != next) {
      timer_.expires_at(std::chrono::steady_clock::time_point(*next));
      timer_.async_wait([this](const boost::system::error_code& cancelled) {
        if (!cancelled) {
          alarm_.reset();
          wake_up();
        }
      });
    }
  }

  boost::asio::io_context context_{1};
  boost::asio::steady_timer timer_{context_};
  Wake wake_;
  std::optional<Instant> alarm_;
  std::atomic<bool> wake_requested_ = false;
};

}  // namespace reprise::hosting
