import {
  type BufferGeometry,
  Color,
  type Group,
  InstancedMesh,
  type Material,
  Matrix4,
  Quaternion,
  type Vector3,
} from "three";

const unturned = new Quaternion();

/** Many of one shape, in one call. */
export class Batch {
  private mesh: InstancedMesh;
  private readonly matrix = new Matrix4();
  private readonly colour = new Color();

  constructor(
    private readonly group: Group,
    geometry: BufferGeometry,
    material: Material | Material[],
  ) {
    this.mesh = this.allocate(geometry, material, 16);
  }

  get empty(): boolean {
    return this.mesh.count === 0;
  }

  clear(): void {
    this.mesh.count = 0;
  }

  add(centre: Vector3, scale: Vector3, colour: number, turn = unturned): void {
    if (this.mesh.count === this.mesh.instanceMatrix.count) this.grow();
    const { mesh } = this;
    mesh.setMatrixAt(mesh.count, this.matrix.compose(centre, turn, scale));
    mesh.setColorAt(mesh.count++, this.colour.setHex(colour));
    mesh.instanceMatrix.needsUpdate = true;
    if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
  }

  dispose(): void {
    this.mesh.removeFromParent().geometry.dispose();
    this.mesh.dispose();
  }

  private allocate(
    geometry: BufferGeometry,
    material: Material | Material[],
    size: number,
  ): InstancedMesh {
    const mesh = new InstancedMesh(geometry, material, size);
    mesh.setColorAt(0, this.colour);
    mesh.count = 0;
    mesh.frustumCulled = false;
    mesh.castShadow = mesh.receiveShadow = ![material].flat()[0]?.transparent;
    this.group.add(mesh);
    return mesh;
  }

  private grow(): void {
    const old = this.mesh;
    this.mesh = this.allocate(old.geometry, old.material, old.count * 2);
    this.mesh.instanceMatrix.set(old.instanceMatrix.array);
    this.mesh.instanceColor?.set(old.instanceColor?.array ?? []);
    this.mesh.count = old.count;
    old.removeFromParent().dispose();
  }
}
