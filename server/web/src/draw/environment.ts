import {
  type Box3,
  CanvasTexture,
  DirectionalLight,
  EquirectangularReflectionMapping,
  HemisphereLight,
  Scene,
  SRGBColorSpace,
  type Texture,
  Vector3,
} from "three";

export const towardsSun = new Vector3(0.35, 0.72, 0.6).normalize();

/** In a level wider than twice this, only what is near the camera casts a shadow. */
const shadowReach = 48;

function sky(): Texture | null {
  const canvas = Object.assign(document.createElement("canvas"), { width: 128, height: 128 });
  const context = canvas.getContext("2d");
  if (!context) return null;
  const gradient = context.createLinearGradient(0, 0, 0, canvas.height);
  gradient.addColorStop(0.1, "#14213d");
  gradient.addColorStop(0.4, "#3b5b8c");
  gradient.addColorStop(0.495, "#9db0c9");
  gradient.addColorStop(0.51, "#1a2233");
  gradient.addColorStop(0.7, "#0f141f");
  context.fillStyle = gradient;
  context.fillRect(0, 0, canvas.width, canvas.height);
  const texture = new CanvasTexture(canvas, EquirectangularReflectionMapping);
  texture.colorSpace = SRGBColorSpace;
  return texture;
}

/** The sky and the lights. */
export class Environment extends Scene {
  private readonly sun = new DirectionalLight(0xfff2e0, 2.6);

  constructor() {
    super();
    this.background = sky();
    this.sun.castShadow = true;
    this.sun.shadow.mapSize.setScalar(2048);
    this.sun.shadow.normalBias = 0.04;
    this.sun.shadow.radius = 2;
    this.add(this.sun, this.sun.target, new HemisphereLight(0xcfdfff, 0x6b7280, 1.9));
  }

  /** Spends the shadow map on the level, or on the part of it round the camera. */
  light(bounds: Box3, eye: Vector3): void {
    const { sun } = this;
    const radius = bounds.getSize(new Vector3()).length() / 2;
    const reach = Math.min(radius, shadowReach);
    if (radius <= shadowReach) bounds.getCenter(sun.target.position);
    else bounds.clampPoint(eye, sun.target.position).round();
    sun.position.copy(sun.target.position).addScaledVector(towardsSun, 2 * reach);
    const frustum = { left: -reach, right: reach, top: reach, bottom: -reach, far: 4 * reach };
    Object.assign(sun.shadow.camera, frustum).updateProjectionMatrix();
  }
}
