import { Verb } from "@schema/verb";
import { MathUtils } from "three";
import { hashName } from "../state/description";
import { fixedOne, radiansPerStep } from "../state/row";
import { type Aim, type Player, sceneOf, wrapAngle } from "../state/scene";
import type { World } from "../state/world";
import { axisCount, type Bindings } from "./bindings";

/** As in common.fbs. */
export interface InputEvent {
  verb: Verb;
  target?: number;
  x?: number;
  y?: number;
}

export interface Frame {
  seat: number;
  sequence: number;
  events: InputEvent[];
}

const mostEventsInFrame = 128;
const mostStepsInLook = 32767;
const pitchLimit = MathUtils.degToRad(80);

/** How fast a full `look` action turns, in the engine's stock steering. */
const lookRadiansPerSecond = MathUtils.degToRad(143);

/** How long a wrong guess at the aim takes to fade. */
const correctionSeconds = 0.08;

function turned(aim: Aim, turn: Aim): Aim {
  const pitch = MathUtils.clamp(aim.pitch + turn.pitch, -pitchLimit, pitchLimit);
  return { yaw: aim.yaw + turn.yaw, pitch };
}

/** One seat at this browser: what it holds, what it has yet to send, and where it looks. */
export class LocalSeat {
  /** Its first controller, in the newest snapshot. */
  player?: Player;

  private readonly heldControls = new Map<string, number>();
  private readonly heldActions = new Map<string, number>();
  private queue: InputEvent[] = [];
  private sequence = 0;
  private rewindTicks = 0;

  /** The turning that no snapshot shows yet, by the frame that carries it. */
  private turns: (Aim & { sequence: number })[] = [];
  private readonly unsentLook = { yaw: 0, pitch: 0 };
  private readonly correction = { yaw: 0, pitch: 0 };

  constructor(
    readonly number: number,
    private readonly bindings: Bindings,
    private readonly onNews: () => void,
  ) {}

  get hasNews(): boolean {
    return this.queue.length > 0 || (this.turns.at(-1)?.sequence ?? 0) > this.sequence;
  }

  /** Whether its camera is steered by its aim. */
  get aims(): boolean {
    return this.player?.shot.steering === "aim";
  }

  /** The server's aim, and all the turning since. */
  get aim(): Aim | undefined {
    const aim = this.player?.aim;
    if (!aim || !this.player?.acceptsInput) return aim;
    return turned(this.turns.reduce(turned, aim), this.correction);
  }

  press(control: string, repeat = false): void {
    this.hold(control, 1, repeat ? Verb.Repeat : Verb.Down);
  }

  lift(control: string): void {
    if (this.heldControls.has(control)) this.hold(control, 0, Verb.Up);
  }

  moveAxis(control: string, value: number): void {
    if (value !== (this.heldControls.get(control) ?? 0)) this.hold(control, value, Verb.Axis);
  }

  /** Sets an action by name, as a touch control does. */
  set(action: string, value: number): void {
    if (value !== (this.heldActions.get(action) ?? 0)) this.holdAction(action, value, Verb.Set);
  }

  /** Turns by so many radians. What is too little for one step waits for the next call. */
  look(yaw: number, pitch: number): void {
    const { unsentLook: rest } = this;
    const steps = (radians: number): number =>
      MathUtils.clamp(Math.round(radians / radiansPerStep), -mostStepsInLook, mostStepsInLook);
    const [x, y] = [steps(rest.yaw + yaw), steps(rest.pitch + pitch)];
    rest.yaw = (rest.yaw + yaw - x * radiansPerStep) % radiansPerStep;
    rest.pitch = (rest.pitch + pitch - y * radiansPerStep) % radiansPerStep;
    if (x === 0 && y === 0) return;
    this.turn(x * radiansPerStep, y * radiansPerStep);
    this.send({ verb: Verb.Look, x, y });
  }

  releaseAll(): void {
    if (this.heldControls.size + this.heldActions.size === 0) return;
    this.heldControls.clear();
    this.heldActions.clear();
    this.send({ verb: Verb.Release });
  }

  /** Has shots judged against the world of so many ticks ago. Small changes are not worth sending. */
  rewind(ticks: number): void {
    if (Math.abs(ticks - this.rewindTicks) < 1) return;
    this.rewindTicks = ticks;
    this.send({ verb: Verb.Rewind, x: Math.round(ticks * fixedOne) });
  }

  /** Turns as the server will for the `look` action, which sticks raise. */
  update(seconds: number): void {
    const fade = Math.exp(-seconds / correctionSeconds);
    for (const part of ["yaw", "pitch"] as const) {
      this.correction[part] *= Math.abs(this.correction[part]) < radiansPerStep ? 0 : fade;
    }
    const yaw = this.value("look-left") - this.value("look-right");
    const pitch = this.value("look-up") - this.value("look-down");
    if (yaw === 0 && pitch === 0) return;
    this.turn(yaw * lookRadiansPerSecond * seconds, pitch * lookRadiansPerSecond * seconds);
    this.onNews();
  }

  seal(): Frame {
    const events = this.queue.splice(0, mostEventsInFrame);
    return { seat: this.number, sequence: ++this.sequence, events };
  }

  /** `world` shows every frame up to `applied`. */
  confirm(applied: number, world: World): void {
    const [before, pawn] = [this.aim, this.player?.pawn];
    this.player = sceneOf(world).players.find(({ seat }) => seat === this.number);
    this.turns = this.turns.filter(({ sequence }) => sequence > applied);
    const after = this.aim;
    if (before && after && pawn === this.player?.pawn) {
      this.correction.yaw += wrapAngle(before.yaw - after.yaw);
      this.correction.pitch += before.pitch - after.pitch;
    }
  }

  /** Starts on a new connection. What was done while there was none is not worth playing late. */
  resume(received: number): void {
    this.sequence = received;
    this.queue = [];
    this.turns = [];
    this.rewindTicks = 0;
    this.holdAgain();
  }

  /** Tells a server that has let go of everything what is still held. */
  holdAgain(): void {
    for (const [control, value] of this.heldControls) {
      const isAxis = this.bindings.controls.indexOf(control) < axisCount;
      this.hold(control, value, isAxis ? Verb.RepeatAxis : Verb.Repeat);
    }
    for (const [action, value] of this.heldActions) this.holdAction(action, value, Verb.RepeatSet);
  }

  private value(action: string): number {
    const sources = this.bindings.actions.find(({ name }) => name === action)?.sources ?? [];
    const raised = sources.map(
      ({ control, travel }) =>
        (this.heldControls.get(control) ?? 0) * (travel === "negative" ? -1 : 1),
    );
    return Math.max(this.heldActions.get(action) ?? 0, ...raised);
  }

  private hold(control: string, value: number, verb: Verb): void {
    const target = this.bindings.controls.indexOf(control);
    if (target < 0) return;
    if (value === 0) this.heldControls.delete(control);
    else this.heldControls.set(control, value);
    this.send({ verb, target, x: target < axisCount ? Math.round(value * fixedOne) : 0 });
  }

  private holdAction(action: string, value: number, verb: Verb): void {
    if (value === 0) this.heldActions.delete(action);
    else this.heldActions.set(action, value);
    this.send({ verb, target: hashName(action), x: Math.round(value * fixedOne) });
  }

  private turn(yaw: number, pitch: number): void {
    this.turns.push({ sequence: this.sequence + 1, yaw, pitch });
  }

  private send(event: InputEvent): void {
    this.queue.push(event);
    this.onNews();
  }
}
