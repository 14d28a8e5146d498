// A form for each of a game's typed commands, built from its description.

import type { Hit } from "../camera/sight";
import type { Form } from "../state/facts";
import { sentence } from "../state/readings";
import {
  button,
  type Child,
  type Choice,
  form,
  h,
  menu,
  options,
  setText,
  textField,
} from "../ui/dom";
import { icon } from "../ui/icons";

/** Has clicks on the world go to `take`, for as long as that gives true. */
export type Point = (take: (hit: Hit) => boolean) => void;

interface Control {
  element: HTMLElement;
  /** As a command spells it. Undefined leaves the field at its default. */
  read(): string | undefined;
  /** Fills it from a click on the world. True if it would take another. */
  take?(hit: Hit): boolean;
}

/** The map and the level's boxes are only places. */
function idOf({ actor }: Hit): string {
  return actor?.body && actor.type !== "Box" ? String(actor.id) : "";
}

function numberField(label: string): HTMLInputElement {
  return h("input", { type: "number", step: "any", "aria-label": label });
}

function entityList({ name }: Form): Control {
  const element = h("input", {
    "aria-label": sentence(name),
    placeholder: "Type ids, or point and drag",
  });
  const ids = (): string[] => element.value.split(/[\s,]+/).filter(Boolean);
  const take = (hit: Hit): boolean => {
    const id = idOf(hit);
    if (id)
      element.value = (
        ids().includes(id) ? ids().filter((other) => other !== id) : [...ids(), id]
      ).join(", ");
    return true;
  };
  return { element, take, read: () => (ids().length > 0 ? `[${ids().join(",")}]` : undefined) };
}

function zeroOf({ control, children, choices }: Form): string {
  const plain = {
    flag: "false",
    text: '""',
    record: "{}",
    list: "[]",
    optional: "null",
    choice: choices[0] ?? "0",
    number: "0",
    entity: "0",
  };
  return control === "vector" ? `[${children.map(() => "0").join(",")}]` : plain[control];
}

class Builder {
  constructor(private readonly point: Point) {}

  /** A labelled control, with a button to point at the world if that can fill it. */
  labelled(field: Form, pointable = true): Control {
    const control = this.control(field);
    const label = sentence(field.name);
    const pointer =
      pointable &&
      control.take &&
      button(
        { class: "icon", "aria-label": `Point at ${label}`, title: "Point at the world" },
        () => this.point((hit) => control.take?.(hit) ?? false),
        icon("point"),
      );
    const element = h(
      "div",
      { class: "field" },
      h("small", {}, label),
      h("div", { class: "row" }, control.element, pointer),
    );
    return { ...control, element };
  }

  record({ children }: Form): Control {
    const isPointing = children.map(({ control }) => control).join() === "vector,entity";
    const parts = children.map((child) => ({
      name: child.name,
      ...this.labelled(child, !isPointing),
    }));
    const given = (): string[] =>
      parts.flatMap((part) =>
        part.read() === undefined ? [] : `${part.name}=${part.read() ?? ""}`,
      );
    return {
      element: h("div", { class: "record" }, ...parts.map(({ element }) => element)),
      read: () => (given().length > 0 ? `{${given().join(" ")}}` : undefined),
      take: isPointing ? (hit) => parts.map((part) => part.take?.(hit)).some(Boolean) : undefined,
    };
  }

  private control(field: Form): Control {
    const label = sentence(field.name);
    const [item] = field.children;
    if (field.control === "record") return this.record(field);
    if (field.control === "vector") return this.vector(field);
    if (item && field.control === "optional") return this.control({ ...item, name: field.name });
    if (item) return item.control === "entity" ? entityList(field) : this.list(field, item);
    if (field.control === "text") {
      const element = textField({ "aria-label": label }, field.count || 64);
      return {
        element,
        read: () => (element.value ? `"${element.value.replace(/["\\]/g, "\\$&")}"` : undefined),
      };
    }
    if (field.control === "flag" || field.control === "choice") {
      const choices = field.control === "flag" ? ["true", "false"] : field.choices;
      const element = h(
        "select",
        { "aria-label": label },
        ...options([["", "Default"], ...choices.map((one): Choice => [one, sentence(one)])]),
      );
      return { element, read: () => element.value || undefined };
    }
    const element = numberField(label);
    const take = (hit: Hit): boolean => {
      element.value = idOf(hit);
      return false;
    };
    return {
      element,
      read: () => element.value || undefined,
      take: field.control === "entity" ? take : undefined,
    };
  }

  private vector({ name, children }: Form): Control {
    const axes = children.map((axis) => numberField(`${sentence(name)} ${axis.name}`));
    const take = ({ point }: Hit): boolean => {
      axes.forEach((axis, index) => (axis.value = point.getComponent(index).toFixed(2)));
      return false;
    };
    return {
      element: h("div", { class: "row" }, ...axes),
      read: () =>
        axes.some(({ value }) => value)
          ? `[${axes.map(({ value }) => value || "0").join(",")}]`
          : undefined,
      take: axes.length === 3 ? take : undefined,
    };
  }

  private list({ name, count }: Form, item: Form): Control {
    const items: Control[] = [];
    const rows = h("div", { class: "record" });
    const resize = (length: number): void => {
      if (length > items.length && length <= count)
        items.push(this.labelled({ ...item, name: `${name} ${length}` }));
      else if (length < items.length) items.pop();
      rows.replaceChildren(...items.map(({ element }) => element));
    };
    const buttons: Child[] = [
      button({ "aria-label": `Add to ${sentence(name)}` }, () => resize(items.length + 1), "Add"),
      button(
        { "aria-label": `Remove from ${sentence(name)}` },
        () => resize(items.length - 1),
        "Remove",
      ),
    ];
    return {
      element: h("div", { class: "record" }, rows, h("div", { class: "row" }, ...buttons)),
      read: () =>
        items.length > 0
          ? `[${items.map((one) => one.read() ?? zeroOf(item)).join(",")}]`
          : undefined,
    };
  }
}

/** `send` throws to refuse a command, with the reason. */
export function commandPanel(
  commands: Form[],
  point: Point,
  send: (text: string) => void,
): HTMLElement {
  const answer = h("p", { role: "status" });
  const forms = commands.map((command) => {
    const fields = new Builder(point).record(command);
    const submit = (): void => {
      const text = `${command.name} ${fields.read()?.slice(1, -1) ?? ""}`.trim();
      try {
        send(text);
        answer.replaceChildren("Sent ", h("code", {}, text));
        answer.className = "muted";
      } catch (error) {
        setText(answer, (error as Error).message);
        answer.className = "refused";
      }
    };
    return form(
      { hidden: command !== commands[0], "aria-label": command.name },
      submit,
      fields.element,
      h("button", { class: "primary" }, "Send"),
    );
  });
  const choice = menu(
    "Command",
    commands.map(({ name }, index) => [String(index), name]),
    (chosen) => forms.forEach((one, index) => (one.hidden = String(index) !== chosen)),
  );
  return h("div", { class: "commands" }, choice, ...forms, answer);
}
