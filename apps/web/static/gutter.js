import { element, paint } from "./dom.js";

/** Line numbers and tints. Only the rows in view exist, so a long file costs no more. */
export class Gutter {
  #rows;
  #area;
  #lines = [""];
  #marks = [];

  constructor(rows, area) {
    this.#rows = rows;
    this.#area = area;
    area.addEventListener("scroll", () => this.#draw());
    new ResizeObserver(() => this.#draw()).observe(area);
  }

  /** Each mark is {name, colour, embedded}, at the index of its line. */
  mark(marks) {
    this.#marks = marks;
    this.#draw();
  }

  /** Keep the marks above and below an edit with their lines, until the next answer comes. */
  follow() {
    const [old, lines] = [this.#lines, this.#area.value.split("\n")];
    const shared = Math.min(old.length, lines.length);
    let [above, below] = [0, 0];
    while (above < shared && old[above] === lines[above]) above++;
    while (above + below < shared && old.at(-1 - below) === lines.at(-1 - below)) below++;
    const shift = old.length - lines.length;
    this.#lines = lines;
    this.mark(
      lines.map((_, index) => {
        if (index >= lines.length - below) return this.#marks[index + shift];
        return index < above || shift === 0 ? this.#marks[index] : undefined;
      }),
    );
  }

  /** Scroll to the line of a character, if it is out of view. */
  reveal(offset) {
    const { value, scrollTop, clientHeight } = this.#area;
    const top = (value.slice(0, offset).split("\n").length - 1) * this.#lineHeight();
    if (top < scrollTop || top > scrollTop + clientHeight) {
      this.#area.scrollTop = top - clientHeight / 2;
    }
  }

  /** Under zoom, lines are snapped to a height that differs a little from the style's. */
  #lineHeight() {
    const { scrollHeight, clientHeight } = this.#area;
    const { lineHeight, paddingTop } = getComputedStyle(this.#area);
    if (scrollHeight <= clientHeight) return parseFloat(lineHeight);
    return (scrollHeight - 2 * parseFloat(paddingTop)) / this.#lines.length;
  }

  #draw() {
    const { scrollTop, clientHeight } = this.#area;
    const height = this.#lineHeight();
    const first = Math.max(0, Math.floor(scrollTop / height) - 1);
    const visible = this.#lines.slice(first, first + Math.ceil(clientHeight / height) + 2);
    let previous;
    const rows = visible.map((_, offset) => {
      const mark = this.#marks[first + offset];
      const label = mark && mark.name !== previous ? mark.name : "";
      // The first row of a scrolled text is out of sight, so it cannot carry the name.
      if (offset || !first) previous = mark?.name ?? previous;
      const cell = element(
        "div",
        "",
        element("span", "label", label),
        element("span", "number", first + offset + 1),
      );
      return paint(element("div", mark?.embedded ? "row embedded" : "row", cell), mark?.colour);
    });
    this.#rows.replaceChildren(...rows);
    this.#rows.style.transform = `translateY(${first * height - scrollTop}px)`;
  }
}
