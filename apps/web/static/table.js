import { element, paint } from "./dom.js";

const SHORT_LIST = 8;

/** A percentage that rounds neither to certainty nor to nothing. */
export function percent(probability) {
  if (probability < 0.001) return "<0.1%";
  return probability > 0.999 ? ">99.9%" : `${(100 * probability).toFixed(1)}%`;
}

/** The candidates as bars: the likeliest few, or all of them, in either column's order. */
export class CandidateTable {
  #table;
  #more;
  #candidates = [];
  #key = "probability";
  #descending = true;
  #showsAll = false;

  constructor(table, more) {
    this.#table = table;
    this.#more = more;
    for (const header of table.tHead.rows[0].cells) {
      header.addEventListener("click", () => this.#sortBy(header.dataset.key));
    }
    more.addEventListener("click", () => {
      this.#showsAll = !this.#showsAll;
      this.#draw();
    });
  }

  /** Each candidate is {name, probability, colour, chosen}, and the likeliest comes first. */
  show(candidates) {
    this.#candidates = candidates;
    this.#draw();
  }

  #sortBy(key) {
    this.#descending = key === this.#key ? !this.#descending : key === "probability";
    this.#key = key;
    this.#draw();
  }

  #draw() {
    const all = this.#candidates;
    const shown = all.slice(0, this.#showsAll ? all.length : SHORT_LIST);
    if (this.#key === "name") shown.sort((a, b) => a.name.localeCompare(b.name, "en"));
    else shown.reverse();
    if (this.#descending) shown.reverse();
    this.#table.tBodies[0].replaceChildren(...shown.map(row));
    for (const header of this.#table.tHead.rows[0].cells) {
      if (header.dataset.key !== this.#key) header.removeAttribute("aria-sort");
      else header.setAttribute("aria-sort", this.#descending ? "descending" : "ascending");
    }
    this.#table.hidden = all.length === 0;
    this.#more.hidden = all.length <= SHORT_LIST;
    this.#more.textContent = this.#showsAll ? "Show fewer" : `Show all ${all.length}`;
  }
}

function row({ name, probability, colour, chosen }) {
  const heading = element("th", "", name);
  heading.scope = "row";
  const bar = paint(element("div", "bar"), colour);
  bar.style.setProperty("--share", `${100 * probability}%`);
  const cells = [heading, element("td", "", bar), element("td", "", percent(probability))];
  return element("tr", chosen ? "chosen" : "", ...cells);
}
