#pragma once

#include "collision/mesh.hpp"
#include "game/form.hpp"

namespace reprise::detail {

/// A form's facets, which are worked out again only as far as it has changed. What is round is cut
/// into facets that lie within it, by at most 4% of its radius.
class FormMesh {
 public:
  const Mesh& at(const Form& form, const Posture& posture);

 private:
  struct Piece {
    std::vector<Corner> corners;
    Mesh::Faces faces;
  };

  static Piece piece_of(const Shape& shape, const Placement& placement);

  FormWatch watch_;
  std::vector<Piece> pieces_;
  Vec3 position_;
  Attitude attitude_;
  Name surface_;
  Mesh mesh_;
  std::vector<Corner> placed_;  ///< scratch space
};

}  // namespace reprise::detail
