// The zooming Gantt chart, drawn from the data of gantt/data.c. Names are only ever set as text.
(() => {
  "use strict";
  const data = JSON.parse(document.getElementById("log").textContent);
  const [COMPUTE, WAIT] = [0, 2];
  const [TOP, AXIS, TALLEST] = [data.steps.length ? 24 : 8, 26, 580];
  const [INK, MUTED, RULE, RED, FOLD, FOLD_EDGE] = ["#1f2933", "#5f6b7a", "#9aa5b1", "#c8452f", "#f6f1e4", "#b9a878"];

  // A place runs from 0 to 1 over the chart, and shortens folded time.
  const folds = data.folds.map(([start, end, from, to, repeats]) => ({start, end, from, to, repeats}));
  function lastFoldBefore(key, value) {
    let [begun, end] = [0, folds.length];
    while (begun < end) {
      const middle = (begun + end) >> 1;
      if (folds[middle][key] <= value) begun = middle + 1; else end = middle;
    }
    return folds[begun - 1];
  }
  function placeOf(time) {
    const fold = lastFoldBefore("start", time);
    if (!fold) return time * data.rate;
    if (time >= fold.end) return fold.to + (time - fold.end) * data.rate;
    return fold.from + (fold.to - fold.from) * (time - fold.start) / (fold.end - fold.start);
  }
  // What was under way at a fold is logged as its last repeat, and drawn from before the fold.
  function drawnStart(time) {
    const fold = lastFoldBefore("start", time);
    return fold && time > fold.start * (1 + 1e-13) && time < fold.end * (1 - 1e-13) ? time - (fold.end - fold.start) : time;
  }

  const pitch = Math.min(data.rows.some(row => row[2] < 1) ? 46 : 32, Math.floor(TALLEST / data.lanes.length));
  const laneHeight = pitch - Math.ceil(pitch / 8);
  const lanes = data.lanes.map(([ranks, element, idlest], i) => ({ranks, element, idlest, y: TOP + i * pitch, rows: []}));
  const bottom = TOP + lanes.length * pitch;
  const rows = data.rows.map(([lane, top, height, kind, paint, name, start, end, peer, bytes]) => ({
    lane: lanes[lane], y: lanes[lane].y + top * laneHeight, height: height * laneHeight, kind, paint: data.paints[paint],
    name: data.names[name], start, end, from: placeOf(drawnStart(start)), to: placeOf(end), peer: data.names[peer], bytes,
  })).sort((a, b) => (b.kind === WAIT) - (a.kind === WAIT)); // waits lie behind the rest
  for (const row of rows.toSorted((a, b) => a.from - b.from)) if (row.to > row.from) row.lane.rows.push(row);

  function scaled(value, names, smallest, resolution = value / 100) {
    const at = Math.max(0, Math.min(names.length - 1, Math.floor(Math.log10(value / smallest) / 3 + 1e-9)));
    const unit = smallest * 1000 ** at;
    const decimals = Math.max(0, Math.min(14, -Math.floor(Math.log10(resolution / unit) + 1e-9)));
    return value > 0 ? `${+(value / unit).toFixed(decimals)} ${names[at]}` : "0";
  }
  function timeText(time, resolution = time / 100) {
    if (time < 1000 && resolution < 60) return scaled(time, ["ns", "us", "ms", "s"], 1e-9, resolution);
    const units = [["d", 86400], ["h", 3600], ["min", 60]];
    const grain = [86400, 3600, 60, 1].find(unit => unit <= resolution) ?? 10 ** Math.floor(Math.log10(resolution) + 1e-9);
    let rest = Math.round(time / grain) * grain;
    const parts = units.flatMap(([name, unit]) => {
      const count = Math.floor((rest + grain / 2) / unit);
      rest -= count * unit;
      return count ? `${count} ${name}` : [];
    });
    if (rest > grain / 2) parts.push(`${+(Math.round(rest / grain) * grain).toPrecision(9)} s`);
    return parts.join(" ") || "0";
  }
  const sizeText = bytes => scaled(bytes, ["B", "kB", "MB", "GB", "TB"], 1);
  const repeatsText = fold => `${fold.repeats.toLocaleString("en")} repeat${fold.repeats > 1 ? "s" : ""}`;

  function add(parent, tag, properties) {
    return parent.appendChild(Object.assign(document.createElement(tag), properties));
  }
  const plots = document.getElementById("plots");
  const chart = Object.assign(document.createElement("section"), {id: "gantt"});
  plots.after(chart);
  plots.hidden = "replaceable" in plots.dataset;
  if (plots.hidden) {
    const legend = add(chart, "div", {className: "bar"});
    for (const [label, colour] of folds.length ? [...data.paints, ["folded", FOLD_EDGE]] : data.paints) {
      const key = add(legend, "span");
      add(key, "i").style.background = colour;
      key.append(label);
    }
  } else {
    const cut = data.end < data.makespan ? `, up to ${timeText(data.end)}` : "";
    add(chart, "h2", {textContent: `In detail: ${lanes.length} of ${data.allLanes.toLocaleString("en")} rows${cut}`});
  }
  const canvas = add(chart, "canvas", {tabIndex: 0, role: "application", ariaLabel: "Gantt chart. The arrow keys read its bars."});
  if (plots.hidden) add(chart, "p", {className: "small", textContent: data.remark});
  const controls = add(chart, "div", {className: "bar controls"});
  const tip = document.getElementById("tip");
  const pen = canvas.getContext("2d");

  const view = {from: 0, span: 1};
  let left = 0, width = 1, chosen = null; // the row that a key or a tap picked
  const xOf = place => left + (place - view.from) / view.span * width;
  const placeAt = x => view.from + (x - left) / width * view.span;

  function text(string, x, y, colour, align) {
    Object.assign(pen, {fillStyle: colour, textAlign: align});
    pen.fillText(string, x, y);
  }
  function box(colour, x, y, w, h) {
    pen.fillStyle = colour;
    pen.fillRect(x, y, w, h);
  }
  // The visible part of something that has a from and a to, as [x, width].
  function visible({from, to}) {
    const x = Math.max(xOf(from), left);
    return [x, Math.min(xOf(to), left + width) - x];
  }

  // From a start and a length to whole pixels, with a gap if there is room. What is thinner stays faint.
  function snapped(start, length, roomy) {
    if (length < 1) return [start, Math.max(length, 0.3)];
    return [Math.round(start), Math.round(start + length) - Math.round(start) - (length > roomy)];
  }
  // Of a row's visible parts that no fold covers.
  function widestClearPart({from, to}) {
    const inside = folds.filter(fold => fold.to > from && fold.from < to);
    return [{to: from}, ...inside].map((before, i) => visible({from: before.to, to: inside[i]?.from ?? to}))
      .reduce((a, b) => b[1] > a[1] ? b : a);
  }
  function drawRows() {
    for (const lane of lanes) box("#f5f7f9", left, lane.y, width, laneHeight);
    for (const row of rows) {
      const [start, length] = visible(row);
      if (length <= 0) continue;
      const [x, w] = snapped(start, length, 14), [y, h] = snapped(row.y, row.height, 11);
      box(row.paint[1], x, y, w, h);
      if (h < 12 || w <= 30 || row.kind === WAIT) continue;
      const [labelX, room] = widestClearPart(row);
      if (pen.measureText(row.name).width < room - 10)
        text(row.name, labelX + 5, y + h / 2, row.paint[2] ? "#fff" : INK, "left");
    }
  }
  function drawFolds() {
    for (const fold of folds) {
      const [x, w] = visible(fold);
      if (w <= 0) continue;
      box(FOLD, x, TOP - 3, w, bottom - TOP + 3);
      box(FOLD_EDGE, x, TOP - 6, Math.max(w, 1), 3);
      const label = w > 20 && [repeatsText(fold), `+${fold.repeats}`].find(s => pen.measureText(s).width < w - 4);
      if (label) text(label, x + w / 2, Math.min((TOP + bottom) / 2, 120), INK, "center");
    }
  }
  // The lane that waits most is always named. An element that is too long loses its end, so that its node stays.
  function drawLaneNames(room) {
    const gap = pitch < 12 ? 22 : 12, idlest = lanes.find(lane => lane.idlest);
    let taken = -Infinity;
    for (const lane of lanes) {
      if (lane !== idlest && (lane.y - taken < gap || Math.abs(lane.y - idlest?.y) < 12)) continue;
      taken = lane.y;
      const y = lane.y + laneHeight / 2, colour = lane.idlest ? RED : INK;
      let element = lane.element;
      while (pen.measureText(element).width > room) element = element.slice(0, element.lastIndexOf("/"));
      text(lane.label, 0, y, colour, "left");
      text(element, left - 8, y, lane.ranks ? MUTED : colour, "right");
    }
  }
  function drawSteps() {
    let taken = -Infinity;
    for (const [start, number] of data.steps) {
      const x = xOf(placeOf(start)), label = number ? `step ${number.toLocaleString("en")}` : "";
      if (x < Math.max(left - 0.5, taken) || x > left + width) continue;
      for (let y = 2; y < bottom; y += 5) box(INK, Math.round(x), y, 1, 2);
      const end = x + 4 + pen.measureText(label).width;
      if (end < left + width) text(label, x + 4, 9, MUTED, "left");
      taken = Math.max(end + 6, x + 44);
    }
  }
  function round(least) {
    const decade = 10 ** Math.floor(Math.log10(least));
    return decade * [1, 2, 5, 10].find(multiple => multiple * decade >= least * 0.999);
  }
  function drawAxis() {
    const least = view.span / data.rate / Math.max(width / 110, 3);
    const onClock = [1, 2, 5, 10, 20, 30, 60, 120, 180, 360, 720].map(minutes => 60 * minutes).find(s => s >= least);
    const step = least > 50 ? onClock ?? 86400 * round(least / 86400) : round(least);
    let taken = -Infinity;
    function tick(time, resolution = step) {
      const x = xOf(placeOf(time)), label = timeText(time, resolution), half = pen.measureText(label).width / 2;
      const middle = Math.min(x, left + width - half);
      if (x < left - 0.5 || x > left + width + 0.5 || middle - half < taken + 14) return;
      box(RULE, Math.min(x, left + width - 1), bottom + 3, 1, 5);
      text(label, middle, bottom + 17, MUTED, "center");
      taken = middle + half;
    }
    box(RULE, left, bottom + 2, width, 1);
    [{end: 0, to: 0}, ...folds].forEach((before, i) => {
      const start = before.end + Math.max(view.from - before.to, 0) / data.rate;
      const end = folds[i] ? folds[i].start : data.end;
      for (let n = 0, first = Math.ceil(start / step); n < 20 && (first + n) * step <= end; n++)
        tick((first + n) * step);
    });
    tick(data.end, Math.min(step, data.end / 100));
  }
  function draw(printWidth) {
    const whole = printWidth ?? chart.clientWidth, ratio = printWidth ? 3 : devicePixelRatio;
    Object.assign(canvas, {width: whole * ratio, height: (bottom + AXIS) * ratio});
    pen.scale(ratio, ratio);
    Object.assign(pen, {font: "11px Helvetica, Arial, sans-serif", textBaseline: "middle"});
    const widest = name => Math.max(0, ...lanes.map(lane => pen.measureText(name(lane)).width));
    for (const lane of lanes) lane.label = whole < 600 ? lane.ranks.replace(/^ranks? | more$/g, "").replace(" and ", " +") : lane.ranks;
    const ranks = widest(lane => lane.label), nodes = widest(lane => lane.element.split("/")[0]);
    const room = Math.min(widest(lane => lane.element), Math.max(whole * 0.28 - ranks, Math.min(nodes, whole / 4)));
    left = Math.ceil(ranks + room + 16);
    width = whole - left;
    drawRows();
    drawFolds();
    drawSteps();
    drawLaneNames(room);
    drawAxis();
    const [x, w] = chosen ? visible(chosen) : [0, -1];
    Object.assign(pen, {strokeStyle: INK, lineWidth: 2});
    if (w >= 0) pen.strokeRect(x, chosen.y, w, chosen.height);
  }

  function show(from, span) {
    view.span = span;
    view.from = Math.max(0, Math.min(from, 1 - span));
    status.textContent = span < 1 ? `Zoomed ${+(1 / span).toPrecision(2)} times. Drag to move.`
      : "Point at a bar, tap it or use the arrow keys. Ctrl and the wheel zoom.";
    tip.hidden = true;
    draw();
  }
  function zoom(factor, x = left + width / 2) {
    const span = Math.max(1e-9, Math.min(view.span / factor, 1)), place = placeAt(x);
    show(place - (place - view.from) * span / view.span, span);
  }
  const reset = () => show(0, 1);
  const move = pixels => show(view.from + pixels / width * view.span, view.span);

  function rowAt(x, y) {
    const place = placeAt(x), slack = view.span / width;
    const near = rows.filter(r => r.y <= y && y < r.y + Math.max(r.height, 1) && r.from - slack <= place && place <= r.to + slack);
    return near.reverse().find(r => r.from <= place && place <= r.to) || near[0];
  }
  function describe(row) {
    const took = row.end - row.start, lane = [row.lane.ranks, row.lane.element].filter(Boolean).join(" on ");
    return [
      row.kind !== WAIT ? row.name : row.name ? `wait for ${row.name}` : "wait",
      row.kind === COMPUTE || !row.peer ? lane : `${lane} to ${row.peer}`,
      `${timeText(took)}, from ${timeText(row.start, took / 100)} to ${timeText(row.end, took / 100)}`,
      ...(row.bytes > 0 ? [`${sizeText(row.bytes)} at ${sizeText(row.bytes / took)}/s`] : []),
    ].join("\n");
  }
  const describeFold = fold =>
    `${repeatsText(fold)} of the last ${timeText((fold.end - fold.start) / fold.repeats)}\n${timeText(fold.end - fold.start)} in all, added without simulating`;
  function showTip(words, x, y) {
    const corner = canvas.getBoundingClientRect();
    Object.assign(tip, {textContent: words, hidden: !words});
    tip.style.left = `${Math.max(0, Math.min(corner.left + x + 14, innerWidth - tip.offsetWidth - 24))}px`;
    tip.style.top = `${Math.max(0, Math.min(corner.top + y + 16, innerHeight - tip.offsetHeight - 4))}px`;
  }
  // Returns the row that it described, if any.
  function pointAt({offsetX: x, offsetY: y}) {
    const place = placeAt(x), fold = lastFoldBefore("from", place), folded = fold && place < fold.to;
    const row = x < left || folded ? null : rowAt(x, y);
    showTip(row ? describe(row) : x >= left && folded ? describeFold(fold) : "", x, y);
    return row;
  }

  // The next bar in time, or the one at the same time in a neighbouring lane.
  function choose(along, across) {
    const filled = lanes.filter(lane => lane.rows.length), lane = filled[chosen ? filled.indexOf(chosen.lane) + across : 0];
    if (!lane) return;
    const middle = chosen ? (chosen.from + chosen.to) / 2 : view.from;
    chosen = chosen && along ? lane.rows[lane.rows.indexOf(chosen) + along] ?? chosen
      : lane.rows.find(row => row.to > middle) ?? lane.rows.at(-1);
    show(visible(chosen)[1] > 0 ? view.from : chosen.from - view.span / 4, view.span);
    showTip(describe(chosen), visible(chosen)[0], chosen.y + chosen.height - 10);
  }

  let press = null;
  canvas.onpointerdown = event => {
    press = {x: event.clientX, dragged: false};
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = event => {
    if (!press) return void pointAt(event);
    press.dragged ||= Math.abs(event.clientX - press.x) > 4;
    if (press.dragged) move(press.x - (press.x = event.clientX));
  };
  canvas.onpointerup = event => {
    if (press && !press.dragged) {
      chosen = pointAt(event);
      draw();
    }
    press = null;
  };
  canvas.onpointercancel = () => { press = null; };
  canvas.onpointerleave = event => { if (event.pointerType === "mouse") tip.hidden = true; };
  canvas.onblur = () => { tip.hidden = true; };
  // The plain wheel is the page's. A pinch on a touchpad arrives with Ctrl.
  canvas.addEventListener("wheel", event => {
    if (event.ctrlKey || event.metaKey) zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.1 : 0.003)), event.offsetX);
    else if (view.span < 1 && Math.abs(event.deltaX) > Math.abs(event.deltaY)) move(event.deltaX);
    else return;
    event.preventDefault();
  }, {passive: false});
  canvas.ondblclick = reset;
  const keys = {
    "+": () => zoom(2, chosen ? xOf(chosen.from) : undefined), "-": () => zoom(0.5), 0: reset,
    ArrowLeft: () => choose(-1, 0), ArrowRight: () => choose(1, 0), ArrowUp: () => choose(0, -1), ArrowDown: () => choose(0, 1),
    Escape: () => { chosen = null; move(0); },
  };
  canvas.onkeydown = event => {
    const scrolls = !chosen && ["ArrowUp", "ArrowDown"].includes(event.key);
    if (!keys[event.key] || scrolls || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[event.key]();
  };
  add(controls, "button", {textContent: "+", ariaLabel: "Zoom in", onclick: keys["+"]});
  add(controls, "button", {textContent: "\u2212", ariaLabel: "Zoom out", onclick: keys["-"]});
  add(controls, "button", {textContent: "Reset", onclick: reset});
  const status = add(controls, "span", {id: "zoom"});
  addEventListener("resize", () => draw());
  addEventListener("beforeprint", () => draw(900));
  addEventListener("afterprint", () => draw());
  addEventListener("load", () => draw()); // a scroll bar may have narrowed the page since
  reset();
})();
