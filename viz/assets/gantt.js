// The zooming Gantt chart, drawn from the data of gantt/data.c. Names are only ever set as text.
(() => {
  "use strict";
  const data = JSON.parse(document.getElementById("log").textContent);
  const [COMPUTE, WAIT] = [0, 2];
  const [TOP, AXIS, TALLEST] = [8, 26, 580];
  const [INK, MUTED, RULE, FOLD, FOLD_EDGE] = ["#1f2933", "#5f6b7a", "#9aa5b1", "#f6f1e4", "#b9a878"];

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
  const lanes = data.lanes.map((name, i) => ({name, y: TOP + i * pitch}));
  const bottom = TOP + lanes.length * pitch;
  const rows = data.rows.map(([lane, top, height, kind, paint, name, start, end, peer, bytes]) => ({
    lane: lanes[lane], y: lanes[lane].y + top * laneHeight, height: height * laneHeight, kind, paint: data.paints[paint],
    name: data.names[name], start, end, from: placeOf(drawnStart(start)), to: placeOf(end), peer: data.names[peer], bytes,
  })).sort((a, b) => (b.kind === WAIT) - (a.kind === WAIT)); // waits lie behind the rest

  function scaled(value, names, smallest, resolution = value / 100) {
    const at = Math.max(0, Math.min(names.length - 1, Math.floor(Math.log10(value / smallest) / 3 + 1e-9)));
    const unit = smallest * 1000 ** at;
    const decimals = Math.max(0, Math.min(14, -Math.floor(Math.log10(resolution / unit) + 1e-9)));
    return value > 0 ? `${+(value / unit).toFixed(decimals)} ${names[at]}` : "0";
  }
  const timeText = (time, resolution) => scaled(time, ["ns", "us", "ms", "s"], 1e-9, resolution);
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
    add(chart, "h2", {textContent: `In detail: ${lanes.length} of ${data.allLanes.toLocaleString("en")} elements${cut}`});
  }
  const canvas = add(chart, "canvas", {tabIndex: 0, ariaLabel: "Gantt chart"});
  const controls = add(chart, "div", {className: "bar controls"});
  const tip = add(chart, "div", {id: "tip", hidden: true});
  const pen = canvas.getContext("2d");

  const view = {from: 0, span: 1};
  let left = 0, width = 1;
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
  function drawRows() {
    for (const lane of lanes) box("#f5f7f9", left, lane.y, width, laneHeight);
    for (const row of rows) {
      const [start, length] = visible(row);
      if (length <= 0) continue;
      const [x, w] = snapped(start, length, 14), [y, h] = snapped(row.y, row.height, 11);
      box(row.paint[1], x, y, w, h);
      if (h >= 12 && w > 30 && row.kind !== WAIT && pen.measureText(row.name).width < w - 10)
        text(row.name, x + 5, y + h / 2, row.paint[2] ? "#fff" : INK, "left");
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
  function drawLaneNames() {
    let taken = -Infinity;
    for (const lane of lanes) {
      const y = lane.y + laneHeight / 2;
      if (y - taken >= (pitch < 12 ? 22 : 12)) text(lane.name, left - 8, taken = y, INK, "right");
    }
  }
  function drawAxis() {
    const least = view.span / data.rate / (width / 110), decade = 10 ** Math.floor(Math.log10(least));
    const step = decade * [1, 2, 5, 10].find(multiple => multiple * decade >= least * 0.999);
    let taken = -Infinity;
    function tick(time) {
      const x = xOf(placeOf(time)), label = timeText(time, step), half = pen.measureText(label).width / 2;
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
  }
  function draw() {
    const whole = chart.clientWidth, ratio = devicePixelRatio;
    Object.assign(canvas, {width: whole * ratio, height: (bottom + AXIS) * ratio});
    pen.scale(ratio, ratio);
    Object.assign(pen, {font: "11px Helvetica, Arial, sans-serif", textBaseline: "middle"});
    left = Math.min(Math.max(0, ...lanes.map(lane => pen.measureText(lane.name).width)) + 10, whole / 4);
    width = whole - left;
    drawRows();
    drawFolds();
    drawLaneNames();
    drawAxis();
  }

  function show(from, span) {
    view.span = span;
    view.from = Math.max(0, Math.min(from, 1 - span));
    status.textContent = span < 1 ? `Zoomed ${+(1 / span).toPrecision(2)} times. Drag to move.`
      : "Scroll to zoom, and point at a bar for its details.";
    tip.hidden = true;
    draw();
  }
  function zoom(factor, x = left + width / 2) {
    const span = Math.max(1e-9, Math.min(view.span / factor, 1)), place = placeAt(x);
    show(place - (place - view.from) * span / view.span, span);
  }
  const reset = () => show(0, 1);
  const move = pixels => show(view.from + pixels / width * view.span, view.span);

  function describe(x, y) {
    const place = placeAt(x), slack = view.span / width, fold = lastFoldBefore("from", place);
    if (x < left) return "";
    if (fold && place < fold.to)
      return `${repeatsText(fold)} of the last ${timeText((fold.end - fold.start) / fold.repeats)}\n${timeText(fold.end - fold.start)} in all, added without simulating`;
    const near = rows.filter(r => r.y <= y && y < r.y + Math.max(r.height, 1) && r.from - slack <= place && place <= r.to + slack);
    const row = near.reverse().find(r => r.from <= place && place <= r.to) || near[0];
    if (!row) return "";
    const took = row.end - row.start;
    return [
      row.kind !== WAIT ? row.name : row.name ? `wait for ${row.name}` : "wait",
      row.kind === COMPUTE || !row.peer ? row.lane.name : `${row.lane.name} to ${row.peer}`,
      `${timeText(took)}, from ${timeText(row.start, took / 100)} to ${timeText(row.end, took / 100)}`,
      ...(row.bytes > 0 ? [`${sizeText(row.bytes)} at ${sizeText(row.bytes / took)}/s`] : []),
    ].join("\n");
  }

  const pointerX = event => event.clientX - canvas.getBoundingClientRect().left;
  let dragged = null;
  canvas.onpointerdown = event => {
    dragged = event.clientX;
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointerup = canvas.onpointercancel = () => { dragged = null; };
  canvas.onpointerleave = () => { tip.hidden = true; };
  canvas.onpointermove = event => {
    if (dragged !== null) return move(dragged - (dragged = event.clientX));
    tip.textContent = describe(pointerX(event), event.clientY - canvas.getBoundingClientRect().top);
    tip.hidden = !tip.textContent;
    tip.style.left = `${Math.max(0, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 24))}px`;
    tip.style.top = `${Math.min(event.clientY + 16, innerHeight - tip.offsetHeight - 4)}px`;
  };
  canvas.addEventListener("wheel", event => {
    if (view.span === 1 && event.deltaY >= 0) return; // nothing to zoom out of: the page scrolls
    event.preventDefault();
    if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) move(event.deltaX);
    else zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.1 : 0.003)), pointerX(event));
  }, {passive: false});
  canvas.ondblclick = reset;
  const keys = {"+": () => zoom(2), "-": () => zoom(0.5), 0: reset, ArrowLeft: () => move(-80), ArrowRight: () => move(80)};
  canvas.onkeydown = event => { keys[event.key]?.(); };
  add(controls, "button", {textContent: "+", ariaLabel: "Zoom in", onclick: keys["+"]});
  add(controls, "button", {textContent: "\u2212", ariaLabel: "Zoom out", onclick: keys["-"]});
  add(controls, "button", {textContent: "Reset", onclick: reset});
  const status = add(controls, "span", {id: "zoom"});
  addEventListener("resize", draw);
  addEventListener("load", draw); // a scroll bar may have narrowed the page since
  reset();
})();
