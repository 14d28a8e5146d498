#include "baking/assimp.hpp"

#include <dlfcn.h>

#include "reprise/io_error.hpp"

namespace reprise::bake {

const Assimp& Assimp::load() {
  static const Assimp loaded = [] {
    void* const library = ::dlopen(REPRISE_ASSIMP_NAME, RTLD_LAZY);
    const auto find = [library]<class Function>(Function& function, const char* name) {
      function = reinterpret_cast<Function>(library == nullptr ? nullptr : ::dlsym(library, name));
      if (function == nullptr) {
        throw IoError("cannot load " REPRISE_ASSIMP_NAME ", which reads meshes: install Assimp");
      }
    };
    Assimp all{};
    find(all.import_file, "aiImportFile");
    find(all.import_memory, "aiImportFileFromMemory");
    find(all.release, "aiReleaseImport");
    find(all.last_error, "aiGetErrorString");
    find(all.material_text, "aiGetMaterialString");
    return all;
  }();
  return loaded;
}

}  // namespace reprise::bake
