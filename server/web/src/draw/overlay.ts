import { MathUtils, type PerspectiveCamera, Ray, Vector3 } from "three";
import { boxOf } from "../camera/geometry";
import { firstHit } from "../camera/sight";
import { playerReadings, readingsOf } from "../state/readings";
import type { Actor, Scene } from "../state/scene";
import { cssColour, h, setText } from "../ui/dom";
import { Gauges } from "../ui/gauges";
import { type Pane, type Picture, wholeScreen } from "./pane";

const mostNameTags = 24;
const nameTagMetres = 100;

/** Where on the pane an actor's name goes, from -1 to 1, unless it is out of sight. */
function tagPlace(
  scene: Scene,
  actor: Actor,
  pane: Pane,
  camera: PerspectiveCamera,
): Vector3 | undefined {
  if (!actor.body || actor.hidden) return undefined;
  const box = boxOf(actor, actor.body);
  const top = box.getCenter(new Vector3()).setY(box.max.y);
  const sight = new Ray(camera.position, top.clone().sub(camera.position).normalize());
  const blocks = ({ id, body }: Actor): boolean =>
    id !== actor.id && id !== pane.view.inside && body?.solid !== false;
  const wall = pane.player && firstHit(scene, sight, blocks)?.point;
  if (wall && wall.distanceTo(camera.position) < top.distanceTo(camera.position)) return undefined;

  // Seen from above, the top of a shape is in its middle: move the name clear of it.
  const screenUp = new Vector3(0, 1, 0).applyQuaternion(camera.quaternion);
  const clearance = box.getSize(new Vector3()).setY(0.4).multiply(screenUp).length() / 2;
  top.addScaledVector(screenUp, clearance).project(camera);
  return Math.max(Math.abs(top.x), Math.abs(top.y), Math.abs(top.z)) < 1 ? top : undefined;
}

/** What is written over one pane: name tags, the crosshair and its player's gauges. */
export class Overlay {
  private readonly tags = h("div", { class: "name-tags", "aria-hidden": true });
  private readonly crosshair = h("div", { class: "crosshair" });
  private readonly owner = h("div", { class: "pane-owner chip" });
  private readonly waiting = h("div", { class: "pane-waiting chip" }, "Waiting to spawn");
  private readonly gauges = new Gauges();
  private readonly peaks = new Map<string, number>();

  readonly element = h(
    "div",
    { class: "pane" },
    this.tags,
    this.crosshair,
    this.owner,
    this.waiting,
    this.gauges.element,
  );

  show({ scene, flashes }: Picture, pane: Pane, camera: PerspectiveCamera): void {
    const [x, y, width, height] = pane.viewport ?? wholeScreen;
    const edges = [y, 1 - x - width, 1 - y - height, x];
    this.element.style.inset = edges.map((edge) => `${edge * 100}%`).join(" ");

    const { player, view } = pane;
    // For scripts that drive the page: where the picture was taken from, in metres and degrees.
    const angles = [view.yaw, view.pitch].map(MathUtils.radToDeg);
    this.element.dataset.view = [...view.position, ...angles]
      .map((part) => part.toFixed(3))
      .join(" ");

    const playing = player !== undefined && scene.phase !== "over";
    this.crosshair.hidden = !playing || player.pawn === 0 || view.shot?.steering !== "aim";
    const hits = flashes.filter(({ on }) => on !== 0);
    this.crosshair.classList.toggle(
      "landed",
      hits.some(({ by }) => by === player?.controller),
    );
    this.element.classList.toggle(
      "struck",
      !this.crosshair.hidden && hits.some(({ on }) => on === player?.controller),
    );
    this.waiting.hidden = !playing || player.pawn !== 0 || view.shot?.follows === false;
    const title = pane.label ?? (height < 1 ? player?.name : undefined);
    this.owner.hidden = !title;
    setText(this.owner, title ?? "");
    this.gauges.show(
      playing
        ? playerReadings(scene.world, player.pawn, player.controller).filter(
            ({ label }) => label !== "Team",
          )
        : [],
      playing ? player.score : undefined,
    );
    this.showTags(scene, pane, camera);
  }

  /** A pawn's first public number, such as its health, against the most that any has shown. */
  private fullness({ world }: Scene, { id }: Actor): number {
    const first = readingsOf(world, "entity", id).find(
      ({ form, isPublic }) => isPublic && form === "number",
    );
    if (!first) return 1;
    const peak = Math.max(this.peaks.get(first.label) ?? 0, first.value);
    this.peaks.set(first.label, peak);
    return peak > 0 ? Math.max(0, first.value) / peak : 1;
  }

  private showTags(scene: Scene, pane: Pane, camera: PerspectiveCamera): void {
    const away = (actor: Actor): number => actor.position.distanceToSquared(camera.position);
    const own = pane.view.shot?.follows ? pane.player?.controller : undefined;
    const tagged = scene.players
      .flatMap(({ controller, pawn }) => (controller === own ? [] : (scene.actors.get(pawn) ?? [])))
      .filter((actor) => away(actor) < nameTagMetres ** 2)
      .sort((a, b) => away(a) - away(b))
      .slice(0, mostNameTags);

    let used = 0;
    for (const actor of tagged) {
      const place = tagPlace(scene, actor, pane, camera);
      if (!place) continue;
      const tag = (this.tags.children[used++] ?? this.tags.appendChild(h("span"))) as HTMLElement;
      setText(tag, actor.player?.name ?? "");
      tag.style.setProperty("--colour", cssColour(actor.colour));
      tag.style.setProperty("--full", `${100 * this.fullness(scene, actor)}%`);
      tag.style.left = `clamp(3em, ${(1 + place.x) * 50}%, 100% - 3em)`;
      tag.style.top = `${(1 - place.y) * 50}%`;
    }
    while (this.tags.children.length > used) this.tags.lastChild?.remove();
  }
}
