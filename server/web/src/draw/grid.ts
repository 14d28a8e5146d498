import type { MeshLambertMaterial } from "three";

/** A line every metre, which gives a bare box its scale and shows motion over it. */
export function withGrid(material: MeshLambertMaterial): MeshLambertMaterial {
  material.userData.gridded = true;
  material.onBeforeCompile = (shader) => {
    const varyings = "varying vec3 place;\nvarying vec3 face;\n";
    shader.vertexShader =
      varyings +
      shader.vertexShader.replace(
        "#include <begin_vertex>",
        `$&
      #ifdef USE_INSTANCING
      place = (instanceMatrix * vec4(position, 1.0)).xyz;
      #else
      place = position;
      #endif
      face = abs(normal);`,
      );
    shader.fragmentShader =
      varyings +
      shader.fragmentShader.replace(
        "#include <color_fragment>",
        `$&
      vec3 pixel = fwidth(place) + 1e-6;
      vec3 line = 1.0 - min(abs(fract(place - 0.5) - 0.5) / pixel, 1.0);
      line *= (1.0 - face) * (1.0 - smoothstep(0.08, 0.3, pixel));
      diffuseColor.rgb += (diffuseColor.rgb * 0.3 + 0.015) * max(line.x, max(line.y, line.z));`,
      );
  };
  return material;
}
