#pragma once

#include <assimp/cimport.h>
#include <assimp/material.h>

namespace reprise::bake {

/// Assimp's C functions. The library is loaded only here: linked, it would cost every server 5 MB.
struct Assimp {
  /// Throws IoError if it is not installed.
  static const Assimp& load();

  decltype(&aiImportFile) import_file;
  decltype(&aiImportFileFromMemory) import_memory;
  decltype(&aiReleaseImport) release;
  decltype(&aiGetErrorString) last_error;
  decltype(&aiGetMaterialString) material_text;
};

}  // namespace reprise::bake
