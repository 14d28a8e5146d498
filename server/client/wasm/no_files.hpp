#pragma once

// toml++ can also parse a file, and so names std::ifstream, which libc++ for wasm32 lacks.

#include <sstream>

template <>
class std::basic_ifstream<char> : public std::istringstream {
 public:
  void open(const std::string& /*path*/, openmode /*mode*/) { setstate(failbit); }
  bool is_open() const { return !fail(); }
};
