// A player's view from the game's camera rigs, by the rules of reprise/camera/camera.hpp.

import { MathUtils, Ray, Vector3 } from "three";
import { type Actor, type Aim, mixAims, type Player, type Scene, type Shot } from "../state/scene";
import { boxOf, forwardOf, sweep, type View } from "./geometry";

const cameraRadius = 0.2;
const cameraNearest = 0.5;
const up = new Vector3(0, 1, 0);

/** A fixed shot frames a whole field, which must not be cut off on an upright phone. */
const leastAspects = { fixed: 1.6, steered: 0.75 };

function steer(shot: Shot, aim: Aim, target?: Actor): Aim {
  const yaw = shot.steering === "aim" ? aim.yaw : shot.steering === "facing" ? target?.yaw : 0;
  return {
    yaw: (yaw ?? 0) + shot.yaw,
    pitch: (shot.steering === "aim" ? aim.pitch : 0) + shot.pitch,
  };
}

function clearDistance(scene: Scene, shot: Shot, backwards: Ray, target?: Actor): number {
  if (shot.blockedBy === 0 || shot.distance === 0) return shot.distance;
  const hit = sweep(
    scene,
    backwards,
    cameraRadius,
    (actor, body) => actor !== target && (body.channel & shot.blockedBy) !== 0,
  );
  return Math.min(shot.distance, Math.max(hit?.distance ?? Infinity, cameraNearest));
}

function mixViews(from: View, to: View, part: number): View {
  return {
    ...mixAims(from, to, part),
    position: from.position.clone().lerp(to.position, part),
    fieldOfView: MathUtils.lerp(from.fieldOfView, to.fieldOfView, part),
    leastAspect: MathUtils.lerp(from.leastAspect, to.leastAspect, part),
  };
}

/** Follows one player's channel from frame to frame, with damping and blending. */
export class Director {
  private shotKey = "";
  private target?: number;
  private readonly pivot = new Vector3();
  private shown?: View;
  private blendFrom?: View;
  private blendLeft = 0;

  /** With nothing to follow, the last view stays. `aim` overrides what the server last said. */
  update(scene: Scene, player: Player, seconds: number, aim = player.aim): View | undefined {
    const { shot } = player;
    const target = scene.actors.get(shot.target || player.viewTarget || player.pawn);
    if (shot.follows && !target) return this.shown;

    const facing = steer(shot, aim ?? target ?? { yaw: 0, pitch: 0 }, target);
    const wanted = shot.pivot.clone();
    if (shot.follows && target) wanted.applyAxisAngle(up, facing.yaw).add(target.position);

    const shotKey = JSON.stringify(shot);
    if (shotKey !== this.shotKey) {
      this.blendFrom = this.shown;
      this.blendLeft = shot.blend;
    }
    const cut = shotKey !== this.shotKey || target?.id !== this.target || shot.damping <= 0;
    this.pivot.lerp(wanted, cut ? 1 : seconds / (shot.damping + seconds));
    this.shotKey = shotKey;
    this.target = target?.id;

    const backwards = new Ray(this.pivot, forwardOf(facing).negate());
    let view: View = {
      ...facing,
      position: backwards.at(clearDistance(scene, shot, backwards, target), new Vector3()),
      fieldOfView: shot.fieldOfView,
      leastAspect: shot.steering === "fixed" ? leastAspects.fixed : leastAspects.steered,
    };
    this.blendLeft -= seconds;
    if (this.blendFrom && this.blendLeft > 0) {
      view = mixViews(view, this.blendFrom, this.blendLeft / shot.blend);
    }
    if (target?.body && boxOf(target, target.body).distanceToPoint(view.position) < cameraRadius) {
      view.inside = target.id;
    }
    this.shown = view;
    return view;
  }
}
