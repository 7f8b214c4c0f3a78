import { element, paint } from "./dom.js";

/** A textarea with a gutter. Only the rows in view exist, so a long file costs no more. */
export class Editor {
  #area;
  #rows;
  #lines = [""];
  #marks = new Map();

  constructor(root, onEdit) {
    this.#area = root.querySelector("textarea");
    this.#rows = root.querySelector(".rows");
    this.#area.addEventListener("input", () => {
      this.#update();
      onEdit();
    });
    this.#area.addEventListener("scroll", () => this.#draw());
    new ResizeObserver(() => this.#update()).observe(root);
  }

  get text() {
    return this.#area.value;
  }

  set text(text) {
    this.#area.value = text;
    this.#area.setSelectionRange(0, 0);
    this.#area.scrollTo(0, 0);
    this.#marks = new Map();
    this.#update();
  }

  focus() {
    this.#area.focus();
  }

  /** Marks are kept by a line's text, so that they follow it until the next answer comes. */
  mark(byLineNumber) {
    this.#marks = new Map([...byLineNumber].map(([line, mark]) => [this.#lines[line - 1], mark]));
    this.#draw();
  }

  #update() {
    this.#lines = this.text.split("\n");
    this.#draw();
  }

  #draw() {
    const { scrollTop, clientHeight } = this.#area;
    const height = parseFloat(getComputedStyle(this.#area).lineHeight);
    const first = Math.max(0, Math.floor(scrollTop / height) - 1);
    const visible = this.#lines.slice(first, first + Math.ceil(clientHeight / height) + 2);
    let previous;
    const rows = visible.map((line, offset) => {
      const mark = this.#marks.get(line);
      const label = mark && mark.name !== previous ? mark.name : "";
      previous = mark?.name ?? previous;
      const gutter = element(
        "div",
        "",
        element("span", "label", label),
        element("span", "number", first + offset + 1),
      );
      return paint(element("div", mark?.embedded ? "row embedded" : "row", gutter), mark?.colour);
    });
    this.#rows.replaceChildren(...rows);
    this.#rows.style.transform = `translateY(${first * height - scrollTop}px)`;
  }
}
