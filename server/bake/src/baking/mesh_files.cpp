#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <cmath>
#include <filesystem>

#include "baking/assimp.hpp"
#include "baking/bake.hpp"
#include "io/files.hpp"
#include "text/utf8.hpp"
#include "text/words.hpp"

namespace reprise::bake {
namespace {

constexpr std::size_t max_mesh_bytes = std::size_t{256} << 20U;

using Matrix = aiMatrix4x4t<double>;

using Scene = std::unique_ptr<const aiScene, decltype(Assimp::release)>;

/// Assimp skips a line that is indented, and takes a very short file for none at all.
std::string plain_obj(std::string text) {
  std::size_t kept = 0;
  for (const char letter : text) {
    if ((letter != ' ' && letter != '\t') || (kept > 0 && text[kept - 1] != '\n')) {
      text[kept++] = letter;
    }
  }
  return text.replace(kept, std::string::npos, 32, '\n');
}

Scene scene_in(const std::string& path, const std::string& bytes, bool is_obj) {
  const Assimp& assimp = Assimp::load();
  // A glTF file may name others beside it, and so is read by its path.
  Scene scene(is_obj ? assimp.import_memory(bytes.data(), static_cast<unsigned>(bytes.size()),
                                            aiProcess_Triangulate, "obj")
                     : assimp.import_file(path.c_str(), aiProcess_Triangulate),
              assimp.release);
  if (!scene || scene->mRootNode == nullptr) {
    reject(printable(assimp.last_error(), 400));
  }
  return scene;
}

/// Empty for the one that Assimp gives a mesh with none.
std::string material_of(const aiScene& scene, const aiMesh& mesh) {
  aiString name;
  if (mesh.mMaterialIndex < scene.mNumMaterials) {
    Assimp::load().material_text(scene.mMaterials[mesh.mMaterialIndex], AI_MATKEY_NAME, &name);
  }
  return name == aiString(AI_DEFAULT_MATERIAL_NAME) ? "" : name.C_Str();
}

Vec3 place_of(const aiVector3D& vertex, const Matrix& transform) {
  const aiVector3t<double> at = transform * aiVector3t<double>(vertex.x, vertex.y, vertex.z);
  const auto fixed = [](double metres) {
    if (!std::isfinite(metres)) {
      reject("a vertex is not a finite number: NaN or infinity");
    }
    if (std::abs(metres) > world_extent.to_double()) {
      reject("a vertex is out of range: a map lies within " + to_string(world_extent) +
             " m of the origin. If it is not in metres, give --scale");
    }
    return Fixed::from_raw(std::llround(metres * Fixed::raw_one));
  };
  return {fixed(at.x), fixed(at.y), fixed(at.z)};
}

void add_instance(const aiScene& scene, const aiMesh& mesh, const Matrix& transform,
                  Source& source) {
  const std::uint32_t surface = source.surface(material_of(scene, mesh));
  const bool is_mirrored = transform.Determinant() < 0;
  for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
    if (face.mNumIndices != 3) {
      continue;
    }
    const auto corner = [&](std::size_t at) {
      if (mesh.mVertices == nullptr || face.mIndices[at] >= mesh.mNumVertices) {
        reject("a face names a vertex that is not there");
      }
      return place_of(mesh.mVertices[face.mIndices[at]], transform);
    };
    source.add({{corner(0), corner(is_mirrored ? 2 : 1), corner(is_mirrored ? 1 : 2)}, surface});
  }
}

void add_scene(const aiScene& scene, double scale, Source& source) {
  Matrix scaling;
  Matrix::Scaling({scale, scale, scale}, scaling);
  std::vector<std::pair<const aiNode*, Matrix>> waiting{{scene.mRootNode, scaling}};
  while (!waiting.empty()) {
    const aiNode& node = *waiting.back().first;
    const Matrix transform = waiting.back().second * Matrix(node.mTransformation);
    waiting.pop_back();
    for (const unsigned mesh : std::span(node.mMeshes, node.mNumMeshes)) {
      if (mesh < scene.mNumMeshes) {
        add_instance(scene, *scene.mMeshes[mesh], transform, source);
      }
    }
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) {
      waiting.emplace_back(child, transform);
    }
  }
}

}  // namespace

void add_mesh(const std::string& path, double scale, Source& source) {
  const std::string ending = std::filesystem::path(path).extension();
  const bool is_obj = same_word(ending, ".obj");
  if (!is_obj && !same_word(ending, ".gltf") && !same_word(ending, ".glb")) {
    reject("cannot bake " + quoted_path(path) +
           ": its name must end in .obj, .gltf or .glb, or .toml for a level");
  }
  const std::string bytes = is_obj ? plain_obj(read_text_file(path, "mesh", max_mesh_bytes))
                                   : read_file(path, "mesh", max_mesh_bytes);
  try {
    const std::size_t before = source.draft.triangles.size();
    add_scene(*scene_in(path, bytes, is_obj), scale, source);
    if (source.draft.triangles.size() == before) {
      reject("it has no triangles");
    }
  } catch (const InputError& error) {
    reject("cannot bake " + quoted_path(path) + ": " + error.what());
  }
}

}  // namespace reprise::bake
