#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "baking/assimp.hpp"
#include "baking/bake.hpp"
#include "baking/mesh_text.hpp"
#include "io/files.hpp"
#include "text/utf8.hpp"
#include "text/words.hpp"

namespace reprise::bake {
namespace {

constexpr std::size_t max_mesh_bytes = std::size_t{256} << 20U;

using Matrix = aiMatrix4x4t<double>;

using Scene = std::unique_ptr<const aiScene, decltype(Assimp::release)>;

/// `kind` is a file's ending, with no dot.
Scene scene_in(const std::string& path, std::string bytes, const std::string& kind) {
  if (kind == "glb") {
    check_glb(bytes);
  } else {
    bytes = kind == "obj" ? plain_obj(bytes) : plain_gltf(bytes, path);
  }
  const Assimp& assimp = Assimp::load();
  // A GLB file may still name others beside it, and so is read by its path.
  Scene scene(kind == "glb"
                  ? assimp.import_file(path.c_str(), aiProcess_Triangulate)
                  : assimp.import_memory(bytes.data(), static_cast<unsigned>(bytes.size()),
                                         aiProcess_Triangulate, kind.c_str()),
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
    return fixed_of(metres);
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
  constexpr std::array kinds{"obj", "gltf", "glb"};
  const auto* kind = std::ranges::find_if(
      kinds, [&](const std::string& one) { return same_word(ending, '.' + one); });
  if (kind == kinds.end()) {
    reject("cannot bake " + quoted_path(path) +
           ": its name must end in .obj, .gltf or .glb, or .toml for a level");
  }
  std::string bytes =
      (same_word(ending, ".glb") ? read_file : read_text_file)(path, "mesh", max_mesh_bytes);
  try {
    const std::size_t before = source.draft.triangles.size();
    add_scene(*scene_in(path, std::move(bytes), *kind), scale, source);
    if (source.draft.triangles.size() == before) {
      reject("it has no triangles");
    }
  } catch (const InputError& error) {
    reject("cannot bake " + quoted_path(path) + ": " + error.what());
  }
}

}  // namespace reprise::bake
