// What every page has: tables that sort, points that answer a tap or a key, and printing in full.
(() => {
  "use strict";
  const all = selector => [...document.querySelectorAll(selector)];

  // Cells with nothing in them go last, either way.
  const words = new Intl.Collator("en", {numeric: true});
  function sort(heading) {
    const sign = heading.ariaSort === "ascending" ? -1 : 1, body = heading.closest("table").tBodies[0];
    const order = (a, b) => !a.textContent - !b.textContent ||
      sign * (a.dataset.n && b.dataset.n ? a.dataset.n - b.dataset.n : words.compare(a.textContent, b.textContent));
    body.append(...[...body.rows].map(row => row.cells[heading.cellIndex]).sort(order).map(cell => cell.parentNode));
    for (const other of heading.parentNode.cells) other.ariaSort = null;
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
  }
  for (const heading of all("table:has(tbody tr + tr) th")) {
    const button = Object.assign(document.createElement("button"), {onclick: () => sort(heading)});
    button.append(...heading.childNodes);
    heading.append(button);
  }

  const tip = document.getElementById("tip");
  function explain(point) {
    const {left, bottom} = point.getBoundingClientRect();
    Object.assign(tip, {textContent: point.firstChild.textContent, hidden: false});
    tip.style.left = `${Math.max(0, Math.min(left, innerWidth - tip.offsetWidth - 24))}px`;
    tip.style.top = `${Math.min(bottom + 8, innerHeight - tip.offsetHeight - 4)}px`;
  }
  for (const picture of all(".wide svg, .narrow svg")) {
    const points = [...picture.querySelectorAll("g:has(> title:first-child)")];
    if (!points.length) continue;
    let at = -1;
    picture.tabIndex = 0;
    picture.onclick = event => {
      const distances = points.map(point => {
        const {left, right, top, bottom} = point.getBoundingClientRect(), {clientX: x, clientY: y} = event;
        return Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom));
      });
      const least = Math.min(...distances);
      if (least < 24) explain(points[at = distances.lastIndexOf(least)]); else tip.hidden = true;
    };
    picture.onkeydown = event => {
      const by = {ArrowLeft: -1, ArrowRight: 1}[event.key];
      if (by && !event.altKey) explain(points[at = Math.max(0, Math.min(at + by, points.length - 1))]);
    };
    picture.addEventListener("blur", () => { tip.hidden = true; });
  }
  addEventListener("scroll", () => { tip.hidden = true; });

  const PAPER_WIDTH = 680; // in pixels, within the margins of A4 and of Letter
  const LEAST_FIT = 0.65; // a wider table wraps its words before it shrinks further
  let closed = [];
  addEventListener("beforeprint", () => {
    closed = all("details:not([open])");
    for (const section of closed) section.open = true;
    for (const table of all("table")) {
      table.className = "printed";
      table.style.width = "max-content";
      table.style.width = `${Math.min(table.offsetWidth + 1, PAPER_WIDTH / LEAST_FIT)}px`;
      table.style.setProperty("--fit", Math.min(1, PAPER_WIDTH / table.offsetWidth));
    }
  });
  addEventListener("afterprint", () => {
    for (const section of closed) section.open = false;
    for (const table of all("table")) table.className = table.style.width = "";
  });
})();
