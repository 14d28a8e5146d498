// Stands for an engine, which links nothing of Reprise. It has a plug-in play on each transport.
//
//   loader PLUGIN HOST:PORT

#include <dlfcn.h>

#include <cstdio>

int main(int argc, char** argv) {
  if (argc != 3) {
    std::fputs("usage: loader PLUGIN HOST:PORT\n", stderr);
    return 2;
  }
  void* const plugin = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
  void* const entry = plugin == nullptr ? nullptr : dlsym(plugin, "walk_a_metre");
  if (entry == nullptr) {
    std::fprintf(stderr, "loader: %s\n", dlerror());
    return 1;
  }
  const auto walk_a_metre = reinterpret_cast<bool (*)(const char*, bool)>(entry);
  return walk_a_metre(argv[2], false) && walk_a_metre(argv[2], true) && dlclose(plugin) == 0 ? 0
                                                                                             : 1;
}
